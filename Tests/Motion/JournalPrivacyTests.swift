import Foundation
import HereaboutsJournal
import HereaboutsStorage
import Synchronization
import Testing

/// A journal's file shows where someone has been, so it is kept from backups and from other users.
@Suite struct JournalPrivacyTests {
    @Test(arguments: ["journal.json", "new folder/journal.json"])
    func eachSaveExcludesTheFileAloneFromBackups(name: String) throws {
        let scratch = try Scratch()
        let excluded = Mutex<[URL]>([])
        let exclude: @Sendable (URL) -> Void = { file in excluded.withLock { $0.append(file) } }

        try Backups.$exclude.withValue(exclude) {
            for _ in 1...2 { try Journal().save(to: scratch[name]) }
        }

        let excludedFiles = excluded.withLock { $0 }
        // Each save also excludes its temporary file, which a kill could leave behind.
        #expect(excludedFiles.map(\.pathExtension) == ["tmp", "json", "tmp", "json"])
        #expect(excludedFiles.last == scratch[name])
        #expect(try scratch.permissions(of: name) == 0o600)
    }
}
