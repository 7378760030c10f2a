import Foundation
import HereaboutsStorage

/// The notebook on the disk. While the file cannot be read, edits wait for it, so that none can replace what it holds.
@MainActor
package final class NotebookFile {
    private static let fileName = "notebook.json"

    private(set) var error: StorageError?
    private let folder: URL
    private let file: StoredFile
    private let choicesFile: StoredFile
    private var stored: Notebook?
    /// What the file of choices is known to hold.
    private var backedUp: Choices?
    private var waiting: [(inout Notebook) -> Void] = []

    package init(in folder: URL) {
        self.folder = folder
        file = StoredFile(url: folder.appendingPathComponent(Self.fileName))
        choicesFile = StoredFile(url: folder.lastingSibling.appendingPathComponent("choices.json"), isBackedUp: true)
    }

    var isOpen: Bool { open() != nil }
    var contents: Notebook { open() ?? waiting.reduce(into: Notebook()) { $1(&$0) } }

    func edit(_ change: @escaping (inout Notebook) -> Void) {
        guard var notebook = open() else { return waiting.append(change) }
        change(&notebook)
        guard notebook != stored else { return }
        stored = notebook
        save(notebook)
    }

    /// Throws while the file is locked away. It may hold an opt-out, and the secret that deletes the install.
    func requireReadable() throws(StorageError) {
        if !isOpen, let error, case .unavailable = error { throw error }
    }

    func deleteOtherFilesInFolder() throws {
        guard FileManager.default.fileExists(atPath: folder.path) else { return }
        for name in try FileManager.default.contentsOfDirectory(atPath: folder.path) where name != Self.fileName {
            try FileManager.default.removeItem(at: folder.appendingPathComponent(name))
        }
    }

    /// Deletes the notebook with its folder, and every choice but an opt-out.
    func erase() throws {
        var erased = Notebook()
        erased.wantsAlerts = contents.wantsAlerts
        if erased.wantsAlerts {
            try choicesFile.remove()
        } else {
            try choicesFile.removeDamagedCopy()
            try choicesFile.write(Choices(in: erased))
        }
        stored = nil
        backedUp = nil
        waiting = []
        error = nil
        try FileManager.default.removeIfPresent(folder)
    }

    private func save(_ notebook: Notebook) {
        do {
            try file.write(notebook)
            try backUpChoices(of: notebook)
            if case .unavailable = error { error = nil }
        } catch {
            self.error = error
        }
    }

    private func backUpChoices(of notebook: Notebook) throws(StorageError) {
        let choices = Choices(in: notebook)
        guard choices != backedUp else { return }
        try choicesFile.write(choices)
        backedUp = choices
    }

    private func open() -> Notebook? {
        if let stored { return stored }
        do {
            error = nil
            stored = try read()
        } catch {
            self.error = error
            return nil
        }
        let changes = waiting
        waiting = []
        changes.forEach(edit)
        return stored
    }

    /// Throws if a file must be left alone: it cannot be read just now, or a later release wrote it.
    private func read() throws(StorageError) -> Notebook {
        if let notebook = try readOrSetAside(Notebook.self, from: file, upToVersion: Notebook.currentVersion) {
            backedUp = try? choicesFile.read(Choices.self, upToVersion: Choices.currentVersion)
            // A failure here is met again, and reported, at the next edit.
            try? backUpChoices(of: notebook)
            return notebook
        }
        backedUp = try readOrSetAside(Choices.self, from: choicesFile, upToVersion: Choices.currentVersion)
        var notebook = backedUp?.notebook ?? Notebook()
        let wasDamaged = error != nil
        if wasDamaged, backedUp == nil {
            // The reader may have opted out, so alerts wait until they ask again.
            notebook.wantsAlerts = false
            notebook.hasLostChoices = true
        }
        if wasDamaged { save(notebook) }
        return notebook
    }

    /// Nil if the file is missing or damaged. Damage is noted in `error`.
    private func readOrSetAside<Value: Decodable>(_: Value.Type, from file: StoredFile, upToVersion version: Int)
        throws(StorageError) -> Value?
    {
        do {
            return try file.read(Value.self, upToVersion: version)
        } catch {
            guard case .damaged = error else { throw error }
            try file.setAside()
            self.error = error
            return nil
        }
    }
}
