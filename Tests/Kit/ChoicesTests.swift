import Foundation
import HereaboutsKit
import HereaboutsStorage
import HereaboutsTesting
import Synchronization
import Testing

/// What a backup has, and what a new phone gets from it.
@MainActor @Suite struct ChoicesTests {
    private let configuration = Hereabouts.Configuration(places: .stories([.at(400)]))
    private let oldPhone = TestPhone(on: Outing(from: .home).walk(to: .at(600)))
    private let newPhone = TestPhone(on: Outing(from: .home).walk(to: .at(600)))
    private var choices = Preferences(mutedCategories: ["sport"], favorites: ["food"])
    /// The contents of the files that a backup would have, by their paths within the app's container.
    private var backup: [String: Data] = [:]

    init() throws {
        choices.wantsAlerts = false
        let excluded = Mutex<Set<String>>([])
        let exclude: @Sendable (URL) -> Void = { file in excluded.withLock { _ = $0.insert(file.lastPathComponent) } }
        Backups.$exclude.withValue(exclude) {
            let hereabouts = oldPhone.install(configuration)
            hereabouts.start()
            oldPhone.run()
            hereabouts.save(.at(9000, id: "for later"))
            hereabouts.preferences = choices
        }
        let container = oldPhone.folder.deletingLastPathComponent()
        for path in try FileManager.default.subpathsOfDirectory(atPath: container.path) {
            let file = container.appendingPathComponent(path)
            guard !excluded.withLock({ $0.contains(file.lastPathComponent) }) else { continue }
            backup[path] = try? Data(contentsOf: file)
        }
    }

    private func restoreBackup() throws {
        for (path, data) in backup {
            try data.writeForBackground(to: newPhone.folder.deletingLastPathComponent().appendingPathComponent(path))
        }
    }

    @Test func aBackupHasTheChoicesAndNoHistory() {
        #expect(oldPhone.notifications.map(\.title) == ["Story a"])
        #expect(Array(backup.keys) == ["kept-reader/choices.json"])
        #expect(!backup.values.contains { String(decoding: $0, as: UTF8.self).contains("Story a") })
    }

    @Test(arguments: [true, false]) func aNewPhoneOrADamagedNotebookKeepsTheChoices(isDamaged: Bool) throws {
        try restoreBackup()
        if isDamaged {
            try Data("{".utf8).writeForBackground(to: newPhone.folder.appendingPathComponent("notebook.json"))
        }
        let hereabouts = newPhone.install(configuration)
        hereabouts.start()
        newPhone.run()
        #expect(hereabouts.preferences == choices)
        #expect(hereabouts.savedStories.map(\.id) == ["for later"])
        #expect(newPhone.notifications.isEmpty)
    }

    @Test func erasingKeepsOnlyTheOptOut() throws {
        try restoreBackup()
        let hereabouts = newPhone.install(configuration)
        try hereabouts.erase()
        #expect(hereabouts.savedStories.isEmpty)
        #expect(hereabouts.preferences.mutedCategories.isEmpty)
        #expect(!hereabouts.preferences.wantsAlerts)
    }
}
