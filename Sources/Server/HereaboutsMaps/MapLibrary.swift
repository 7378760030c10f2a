import Foundation
import HereaboutsOSM
import HereaboutsStore
import HereaboutsStories
import Synchronization

/// A site's *local map*: the streets, addresses and places of its region, from one extract of OpenStreetMap.
///
///     guard let loaded = try site.maps.current() else { return }
///     let matches = try loaded.gazetteer().geocode("1200 South Street")
///
/// A map is one file, which never changes. A row of the database says which map is in use, so one transaction swaps it
/// for every program. With SQLite the file is in the data folder. With PostgreSQL it is in the database, in parts, and
/// each server makes a copy of its own. `MapLibrary+Changing.swift` imports and removes maps.
package final class MapLibrary: Sendable {
    /// What came of opening a map.
    private struct Opening {
        let id: String
        let result: Result<LoadedMap, any Error>
        let time = ContinuousClock.now
    }

    /// A map that could not be opened is tried again after this long. Each try may copy the whole map.
    private static let retryDelay = Duration.seconds(10)
    static let fileNamePrefix = "map-"
    static let fileNameSuffix = ".sqlite"

    let database: Database
    let observers: EditObservers
    let now: @Sendable () -> Date
    private let lastOpening = Mutex<Opening?>(nil)
    /// Whether a thread is copying the map out of PostgreSQL, which takes seconds.
    private let isCopying = Atomic(false)

    package init(database: Database, observers: EditObservers, now: @escaping @Sendable () -> Date = { Date() }) {
        self.database = database
        self.observers = observers
        self.now = now
    }

    /// The map in use, or nil if there is none. It reads the database, so it sees another program's import at once.
    package func current() throws -> LoadedMap? {
        let record = try database.read { try $0.maps.current() }
        return try lastOpening.withLock { last in
            guard let record, !isFileMissing(of: record) else {
                last = nil
                return nil
            }
            if let last, last.id == record.id {
                if case .success(let loaded) = last.result { return loaded }
                if last.time.duration(to: .now) < Self.retryDelay { return try last.result.get() }
            }
            let opening = Opening(id: record.id, result: Result { try open(record) })
            last = opening
            return try opening.result.get()
        }
    }

    package var isFetchingCopy: Bool { isCopying.load(ordering: .relaxed) }

    /// The map in use, for a page that can do without it. Nil while this server is still fetching its copy.
    package func currentIfReady() throws -> LoadedMap? {
        isFetchingCopy ? nil : try current()
    }

    /// Where a map's file is kept. Nil with PostgreSQL, which has no data folder.
    func pathInDataFolder(of record: MapRecord) -> String? {
        database.folder.map { "\($0.path)/\(Self.fileNamePrefix)\(record.id)\(Self.fileNameSuffix)" }
    }

    /// A folder for passing files. It is in the data folder if there is one, so that a finished map need only be
    /// renamed.
    func makeWorkFolder() throws -> WorkFolder {
        try WorkFolder(in: database.folder?.path ?? FileManager.default.temporaryDirectory.path)
    }

    /// A database's file that was copied to another folder by hand comes without its map.
    private func isFileMissing(of record: MapRecord) -> Bool {
        pathInDataFolder(of: record).map { access($0, F_OK) != 0 } ?? false
    }

    private func open(_ record: MapRecord) throws -> LoadedMap {
        if let path = pathInDataFolder(of: record) { return try LoadedMap(record, path: path) }
        isCopying.store(true, ordering: .relaxed)
        defer { isCopying.store(false, ordering: .relaxed) }
        let folder = try makeWorkFolder()
        let path = folder.pathOfFile(named: "map.sqlite")
        try database.read { try $0.maps.writeParts(owner: record.id, byteCount: record.byteCount, toFile: path) }
        return try LoadedMap(record, path: path, copyFolder: folder)
    }
}
