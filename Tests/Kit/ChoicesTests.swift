import Foundation
import HereaboutsKit
import HereaboutsStorage
import HereaboutsTesting
import Synchronization
import Testing

/// What a phone's backup has of the reader's choices, and what a new phone gets from it.
@MainActor @Suite struct ChoicesTests {
    private let configuration = Hereabouts.Configuration(places: .stories([.at(400)]))
    private let oldPhone = TestPhone(on: Outing(from: .home).walk(to: .at(600)))
    private let newPhone = TestPhone(on: Outing(from: .home).walk(to: .at(600)))
    private var preferences = Preferences(mutedCategories: ["sport"], favorites: ["food"])
    /// The contents of the files that a backup would have, by their paths within the app's container.
    private var backup: [String: Data] = [:]

    init() throws {
        preferences.wantsAlerts = false
        let excludedNames = useOldPhone()
        let container = oldPhone.folder.deletingLastPathComponent()
        for path in try FileManager.default.subpathsOfDirectory(atPath: container.path) {
            let file = container.appendingPathComponent(path)
            guard !excludedNames.contains(file.lastPathComponent) else { continue }
            backup[path] = try? Data(contentsOf: file)
        }
    }

    /// The reader gets an alert, saves a story and sets their preferences. Returns the names of the files that the SDK
    /// excluded from backups meanwhile.
    private func useOldPhone() -> Set<String> {
        let excludedNames = Mutex<Set<String>>([])
        let recordExclusion: @Sendable (URL) -> Void = { file in
            excludedNames.withLock { _ = $0.insert(file.lastPathComponent) }
        }
        Backups.$exclude.withValue(recordExclusion) {
            let hereabouts = oldPhone.install(configuration)
            hereabouts.start()
            oldPhone.run()
            hereabouts.save(.at(9000, id: "for later"))
            hereabouts.preferences = preferences
        }
        return excludedNames.withLock { $0 }
    }

    private func restoreBackupToNewPhone() throws {
        let container = newPhone.folder.deletingLastPathComponent()
        for (path, data) in backup {
            try data.writeForBackground(to: container.appendingPathComponent(path))
        }
    }

    @Test func aBackupHasTheChoicesAndNoHistory() {
        #expect(oldPhone.notifications.map(\.title) == ["Story a"])
        #expect(Array(backup.keys) == ["kept-reader/choices.json"])
        for data in backup.values {
            #expect(!String(decoding: data, as: UTF8.self).contains("Story a"))
        }
    }

    @Test(arguments: [true, false])
    func aNewPhoneOrADamagedNotebookKeepsTheChoices(isDamaged: Bool) throws {
        try restoreBackupToNewPhone()
        if isDamaged {
            try Data("{".utf8).writeForBackground(to: newPhone.folder.appendingPathComponent("notebook.json"))
        }

        let hereabouts = newPhone.install(configuration)
        hereabouts.start()
        newPhone.run()

        #expect(hereabouts.preferences == preferences)
        #expect(hereabouts.savedStories.map(\.id) == ["for later"])
        #expect(newPhone.notifications.isEmpty)
    }

    @Test func erasingKeepsOnlyTheOptOut() throws {
        try restoreBackupToNewPhone()
        let hereabouts = newPhone.install(configuration)
        try hereabouts.erase()

        #expect(hereabouts.savedStories.isEmpty)
        #expect(hereabouts.preferences.mutedCategories.isEmpty)
        #expect(!hereabouts.preferences.wantsAlerts)
    }
}
