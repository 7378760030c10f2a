import Foundation

/// The notebook on the disk. While the file cannot be read, edits wait for it, so that none can replace what it holds.
@MainActor
package final class NotebookFile {
    private(set) var error: StorageError?
    private let file: StoredFile
    private var stored: Notebook?
    private var waiting: [(inout Notebook) -> Void] = []

    package init(in folder: URL) {
        file = StoredFile(url: folder.appendingPathComponent("notebook.json"))
    }

    var isOpen: Bool { open() != nil }
    var contents: Notebook { open() ?? waiting.reduce(into: Notebook()) { $1(&$0) } }

    func edit(_ change: @escaping (inout Notebook) -> Void) {
        guard var notebook = open() else { return waiting.append(change) }
        change(&notebook)
        guard notebook != stored else { return }
        stored = notebook
        do {
            try file.write(notebook)
            if case .unavailable = error { error = nil }
        } catch {
            self.error = error
        }
    }

    /// For when the file has been deleted.
    func forget() { (stored, waiting, error) = (nil, [], nil) }

    private func open() -> Notebook? {
        if let stored { return stored }
        do throws(StorageError) {
            error = nil
            stored = try file.read(Notebook.self, upToVersion: Notebook.currentVersion) ?? Notebook()
        } catch {
            self.error = error
            guard case .damaged = error, (try? file.setAside()) != nil else { return nil }
            stored = Notebook()
        }
        let changes = waiting
        waiting = []
        changes.forEach(edit)
        return stored
    }
}
