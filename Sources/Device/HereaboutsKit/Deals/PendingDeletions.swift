import Foundation
import HereaboutsStorage
import HereaboutsText

/// Installs that were erased on the phone, and that the server has not yet confirmed deleting.
@MainActor
final class PendingDeletions {
    /// A stored format.
    private struct Contents: Codable {
        var version = 1
        var deletions: [Deletion] = []
    }

    private struct Deletion: Codable, Equatable {
        let url: URL
        let secret: String
    }

    private static let retrySeconds = 300.0

    private let file: StoredFile
    private var triedAt = Date.distantPast
    /// Spares each later event a look at the disk.
    private var isKnownEmpty = false

    init(in folder: URL) {
        file = StoredFile(url: folder.appendingPathComponent("deletions.json"))
    }

    func add(_ url: URL, secret: String) throws(StorageError) {
        var contents = (try? read()) ?? Contents()
        contents.deletions.append(Deletion(url: url, secret: secret))
        try file.write(contents)
        isKnownEmpty = false
        triedAt = .distantPast
    }

    /// Asks the server for each, unless that was tried a moment ago.
    func send(for owner: Hereabouts) {
        guard !isKnownEmpty, abs(owner.platform.clock.now.since(triedAt)) >= Self.retrySeconds else { return }
        guard let deletions = try? read().deletions else { return }
        isKnownEmpty = deletions.isEmpty
        triedAt = owner.platform.clock.now
        for deletion in deletions { send(deletion, for: owner) }
    }

    private func send(_ deletion: Deletion, for owner: Hereabouts) {
        let errand = UUID()
        let runtime = owner.session.runtime
        runtime.errands.insert(errand)
        let request = Download(url: deletion.url, method: "DELETE", secret: deletion.secret)
        owner.platform.network.get(request) { [self, weak owner] reply in
            defer { runtime.errands.remove(errand) }
            if reply?.isSuccess == true { return confirm(deletion) }
            _ = owner?.platform.after(Self.retrySeconds) { [weak owner] in owner?.registrar.retryDeletions() }
        }
    }

    /// If the file cannot be changed, the server is asked again, which does no harm.
    private func confirm(_ deletion: Deletion) {
        guard var contents = try? read() else { return }
        contents.deletions.removeAll { $0 == deletion }
        if contents.deletions.isEmpty {
            try? file.remove()
        } else {
            try? file.write(contents)
        }
    }

    private func read() throws(StorageError) -> Contents { try file.read(Contents.self, upToVersion: 1) ?? Contents() }
}
