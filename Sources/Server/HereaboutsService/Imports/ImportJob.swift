import Foundation
import HereaboutsHTTP
import HereaboutsImport
import HereaboutsStore
import HereaboutsText
import Synchronization

/// Runs the imports that the editor's page has asked for, one at a time.
final class ImportJob: Sendable {
    private let site: Site
    private let current = Mutex((id: "", share: 0.0))

    init(site: Site) {
        self.site = site
    }

    /// Nil unless this import is the one under way.
    func progress(of id: String) -> Double? { current.withLock { $0.id == id ? $0.share : nil } }

    func work() throws {
        let next = try site.database.read {
            try $0.rows(
                "SELECT \(ImportRecord.columns) FROM imports WHERE state IN ('checking', 'running') ORDER BY created LIMIT 1",
                as: ImportRecord.init
            ).first
        }
        guard let record = next, try site.database.holdsLease(on: "import") else { return }
        // A restart takes the import up again. If the import is what kills the server, that must end.
        guard record.attempts < 3 else {
            return try fail(record, at: 0, "the server stopped three times during it. It may have too little memory")
        }
        guard try site.database.write(.urgent, { try advance(record, from: 0, to: 1, in: $0) }) else { return }
        current.withLock { $0 = (record.id, 0) }
        defer { current.withLock { $0.id = "" } }
        do {
            let importer = Importer(try read(record), options: record.options)
            (importer.allowsNoLocations, importer.progress) = (
                true, { [self] share in current.withLock { $0.share += share } }
            )
            if record.state == .checking {
                let report = try importer.rehearse(on: site.database, at: site.now())
                try site.database.write {
                    if try advance(record, from: 1, to: 1, in: $0) {
                        try $0.finishImport(record.id, as: .checked, report)
                    }
                }
            } else {
                try site.edit(as: Change.Label(.import, by: record.author)) {
                    guard try advance(record, from: 1, to: 1, in: $0.connection) else { return }
                    try $0.connection.finishImport(record.id, as: .done, importer.run($0))
                }
            }
        } catch let error as StoreError where error.isTransient {
            // That was not the import's doing.
            _ = try? site.database.write { try advance(record, from: 1, to: 0, in: $0) }
            throw error
        } catch let error as StoreError where error.kind == .full {
            try fail(record, at: 1, "the server's disk has no room for it. Nothing was imported")
            try discardUpload(of: record)
        } catch {
            try fail(record, at: 1, (error as? HTTPError)?.message ?? "\(error)")
        }
    }

    /// Moves the count of attempts. False if a node that took over the lease has moved it since.
    private func advance(_ record: ImportRecord, from: Int, to: Int, in connection: Connection) throws -> Bool {
        try connection.execute(
            "UPDATE imports SET attempts = ? WHERE id = ? AND state = ? AND attempts = ?", record.attempts + to,
            record.id, record.state.rawValue, record.attempts + from) > 0
    }

    private func read(_ record: ImportRecord) throws -> [Records] {
        guard case .files(let files) = record.input else {
            let source = SourceFetcher(try site.database.read { try $0.settings() })
            return [try record.input.fetch(with: source, record.options)].compactMap { $0 }
        }
        return try files.enumerated().map { number, file in
            var data = Data(capacity: file.size)
            try site.database.read {
                try $0.forEach(
                    "SELECT start, bytes FROM upload_parts WHERE import_id = ? AND file = ? ORDER BY start",
                    [record.id, number]
                ) {
                    if $0.int(0) == data.count { data += $0.bytes(1) }
                }
            }
            guard data.count == file.size else {
                throw InputError(file: file.name, "it was not uploaded whole. Choose it again")
            }
            return try Records(name: file.name, data: data, options: record.options)
        }
    }

    /// Gives the room that an import's files take back to the disk.
    private func discardUpload(of record: ImportRecord) throws {
        _ = try site.database.write(.urgent) {
            try $0.execute("DELETE FROM upload_parts WHERE import_id = ?", record.id)
        }
        site.database.compact()
    }

    private func fail(_ record: ImportRecord, at attempt: Int, _ cause: String) throws {
        try site.database.write(.urgent) {
            guard try advance(record, from: attempt, to: attempt, in: $0) else { return }
            try $0.execute(
                "UPDATE imports SET state = 'failed', attempts = 0, report = ? WHERE id = ?",
                (["failure": cause] as JSONValue).line, record.id)
        }
    }
}
