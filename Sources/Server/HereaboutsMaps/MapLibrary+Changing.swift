import Foundation
import HereaboutsOSM
import HereaboutsStore
import HereaboutsStories
import HereaboutsText

// Importing, removing and moving the map. None of these touches a story, so no pin moves.
extension MapLibrary {
    /// Who is importing a map, and what they have agreed to.
    package struct ImportRequest {
        /// The extract's file name, for messages and for the map's status.
        package var name: String
        /// Whether the extract may have far less in it than the map in use.
        package var allowsSmaller = false
        /// The name under which the history lists the change.
        package var author = "the command line"

        package init(name: String) {
            self.name = name
        }
    }

    /// The map in use must have at least this many of something for a halving to be a sign of damage, and not chance.
    private static let leastCountToCompare = 10

    /// Builds a map from an `.osm.pbf` file, and puts it in use. If anything fails, the map in use stays.
    ///
    /// - Parameter progress: Is given how much is done, from 0 to 1. It returns false to cancel.
    @discardableResult
    package func importExtract(
        atPath path: String, _ request: ImportRequest, progress: (Double) -> Bool = { _ in true }
    )
        throws -> MapSummary
    {
        try importExtract(atPath: path, request, progress: progress, whileSwapping: { _ in })
    }

    /// - Parameter whileSwapping: Runs in the transaction that puts the map in use, and can throw to prevent that.
    func importExtract(
        atPath path: String, _ request: ImportRequest, progress: (Double) -> Bool,
        whileSwapping: (Connection) throws -> Void
    ) throws -> MapSummary {
        let folder = try makeWorkFolder()
        defer { withExtendedLifetime(folder) {} }
        let builtPath = folder.pathOfFile(named: "map.sqlite")
        let summary = try MapBuilder.build(fromExtract: path, named: request.name, to: builtPath, progress: progress)
        try checkIsWhole(summary, request)

        let label = Change.Label(.settings, "Imported the map \(request.name.quoted)", by: request.author)
        try install(fileAt: builtPath) { record in
            try database.edit(at: now(), as: label, observers: observers) { edit in
                try whileSwapping(edit.connection)
                try edit.noteNewMap()
                try makeCurrent(record, in: edit.connection)
            }
        }
        return summary
    }

    /// Leaves the site with no local map. It works on a full disk, since it frees space.
    package func remove(by author: String = "the command line") throws {
        let label = Change.Label(.settings, "Removed the map", by: author)
        let removed = try database.edit(at: now(), as: label, priority: .mayUseReserve, observers: observers) { edit in
            guard let record = try edit.connection.maps.current() else { throw MapLibraryError.noMap }
            try edit.noteMapRemoved()
            try edit.connection.maps.setCurrent(nil)
            return record
        }
        discard(removed)
    }

    /// Gives the map in use to a PostgreSQL database, to which the site is moving. Does nothing if there is no map.
    package func copy(toPostgres target: Database) throws {
        guard let loaded = try current() else { return }
        try target.storeParts(ofFile: loaded.path, owner: loaded.record.id)
        try target.write { try $0.maps.setCurrent(loaded.record) }
    }

    // MARK: Checking

    /// An extract that is cut off between two of its blocks is still a valid file. Its points come first, then its
    /// lines, and then its areas with holes, so the loss shows in what the map has. `MapBuilder` has
    /// already refused one with no streets at all.
    private func checkIsWhole(_ summary: MapSummary, _ request: ImportRequest) throws {
        guard !request.allowsSmaller, let present = try summaryToCompareWith() else { return }

        let counts: KeyValuePairs<String, KeyPath<MapSummary, Int>> = [
            "streets": \.streetCount, "addresses": \.addressCount, "places": \.placeCount,
        ]
        for (things, path) in counts {
            let count = summary[keyPath: path]
            let presentCount = present[keyPath: path]
            guard presentCount >= Self.leastCountToCompare, 2 * count < presentCount else { continue }
            throw MapLibraryError.muchSmaller(
                file: request.name, things: things, count: count, presentCount: presentCount)
        }
    }

    /// Nil if there is no map, or if it is damaged, since a new import is the cure for that.
    private func summaryToCompareWith() throws -> MapSummary? {
        do {
            return try current()?.map.summary
        } catch let error as StoreError where error.isTransient {
            throw error
        } catch {
            return nil
        }
    }

    // MARK: Swapping

    /// Puts a map's file where every server can reach it, calls `swap` to put it in use, and deletes the last map.
    private func install(fileAt path: String, swap: (MapRecord) throws -> Void) throws {
        let file = try FileHandle(forUpdating: URL(fileURLWithPath: path))
        let record = MapRecord(id: UUID().uuidString.lowercased(), byteCount: Int(try file.seekToEnd()))
        do {
            if let finalPath = pathInDataFolder(of: record) {
                // The file must be on the disk before the database names it, in case the power fails.
                try file.synchronize()
                guard rename(path, finalPath) == 0 else { throw StoreError.lastSystemError(at: finalPath) }
            } else {
                try database.storeParts(ofFile: path, owner: record.id)
            }
            try swap(record)
        } catch {
            discard(record)
            throw error
        }
        try? deleteUnusedFiles()
    }

    private func makeCurrent(_ record: MapRecord, in connection: Connection) throws {
        // Another import that has finished since this one stored its map has deleted that map as unused.
        let isStillStored =
            if let path = pathInDataFolder(of: record) {
                FileManager.default.fileExists(atPath: path)
            } else {
                try connection.maps.storedByteCount(owner: record.id) == record.byteCount
            }
        guard isStillStored else { throw MapLibraryError.replacedMeanwhile }
        try connection.maps.setCurrent(record)
    }

    /// Deletes a map unless it is in use, as it may be after a commit whose answer was lost. If this fails, the next
    /// import deletes it.
    private func discard(_ record: MapRecord) {
        try? database.write(.mayUseReserve) { connection in
            guard try connection.maps.current() != record else { return }
            try connection.maps.deleteParts(owner: record.id)
            if let path = pathInDataFolder(of: record) { unlink(path) }
        }
    }

    /// Deletes the files of earlier maps. The transaction keeps another import from putting one in use meanwhile.
    private func deleteUnusedFiles() throws {
        guard let folder = database.folder?.path else { return }
        try database.write(.mayUseReserve) { connection in
            let pathInUse = try connection.maps.current().flatMap(pathInDataFolder)
            for name in try FileManager.default.contentsOfDirectory(atPath: folder) where Self.isNameOfMapFile(name) {
                let path = "\(folder)/\(name)"
                if path != pathInUse { unlink(path) }
            }
        }
    }

    /// The id must be a UUID, so that no file of the operator's, such as a backup, is taken for a map.
    private static func isNameOfMapFile(_ name: String) -> Bool {
        guard name.hasPrefix(fileNamePrefix), name.hasSuffix(fileNameSuffix) else { return false }
        let id = name.dropFirst(fileNamePrefix.count).dropLast(fileNameSuffix.count)
        return UUID(uuidString: String(id)) != nil
    }
}

extension EditTransaction {
    /// Call it before the map in use is changed. A site's first map becomes its geocoder, unless it has chosen another.
    fileprivate func noteNewMap() throws {
        var settings = try connection.site.settings()
        settings.noteLocalMap(isFirst: try connection.maps.current() == nil)
        try save(settings)
        // This puts the change in the history, even if the settings are the same.
        _ = try takeRevision()
        try notifyObserversOfNewMap()
    }

    fileprivate func noteMapRemoved() throws {
        var settings = try connection.site.settings()
        settings.noteLocalMapRemoved()
        try save(settings)
        _ = try takeRevision()
    }
}
