import Foundation
import HereaboutsJournal
import HereaboutsStorage
import Synchronization
import Testing

@Suite struct JournalPrivacyTests {
    @Test(arguments: ["journal.json", "new folder/journal.json"])
    func eachSaveExcludesTheFileAloneFromBackups(name: String) throws {
        let scratch = try Scratch()
        let excluded = Mutex<[URL]>([])
        let exclude: @Sendable (URL) -> Void = { file in excluded.withLock { $0.append(file) } }
        try Backups.$exclude.withValue(exclude) {
            for _ in 1...2 { try Journal().save(to: scratch[name]) }
        }
        // Each save also excludes its temporary file, which a kill could leave behind.
        #expect(excluded.withLock { $0.map(\.pathExtension) } == ["tmp", "json", "tmp", "json"])
        #expect(excluded.withLock { $0.last } == scratch[name])
        #expect(try scratch.permissions(of: name) == 0o600)
    }
}
