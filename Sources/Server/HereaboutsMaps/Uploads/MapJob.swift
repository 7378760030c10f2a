import Foundation
import HereaboutsOSM
import HereaboutsStore

/// Builds the map that an admin has uploaded. A background job calls ``work(while:)``.
///
/// The upload's count of attempts is raised before a build begins. It shows how often a server has died during the
/// build. It is also a claim: a server that finds that another has raised it stops, and writes nothing.
package struct MapJob: Sendable {
    private static let leaseName = "map"
    private static let mostAttempts = 3
    /// How often the progress is stored, for any server to show. A cancelled upload is noticed just as often.
    private static let progressInterval = Duration.seconds(1)

    private let library: MapLibrary

    private var database: Database { library.database }

    package init(library: MapLibrary) {
        self.library = library
    }

    /// Builds the queued map, if there is one. Then it opens the map in use, so that no editor waits for that.
    package func work(while shouldContinue: () -> Bool) throws {
        try buildQueuedMap(while: shouldContinue)
        _ = try library.current()?.gazetteer()
    }

    private func buildQueuedMap(while shouldContinue: () -> Bool) throws {
        guard var upload = try database.read({ try $0.mapUploads.current() }), upload.state == .building else { return }
        guard try database.holdsLease(on: Self.leaseName) else { return }
        guard upload.attempts < Self.mostAttempts else {
            let cause = "the server stopped three times while it built the map. It may have too little memory"
            return try end(upload, as: .failed, cause: cause)
        }
        guard try update(upload, { $0.attempts += 1 }) else { return }
        upload.attempts += 1

        do {
            try build(upload, while: shouldContinue)
        } catch {
            try handleFailure(error, of: upload, isServerStopping: !shouldContinue())
        }
        // This gives the space of the uploaded parts back to the disk.
        database.compact()
    }

    private func build(_ upload: MapUpload, while shouldContinue: () -> Bool) throws {
        let folder = try library.makeWorkFolder()
        defer { withExtendedLifetime(folder) {} }
        let path = folder.pathOfFile(named: "extract.osm.pbf")
        try database.read { try $0.maps.writeParts(owner: upload.id, byteCount: upload.byteCount, toFile: path) }

        var request = MapLibrary.ImportRequest(name: upload.name)
        request.allowsSmaller = upload.allowsSmaller
        request.author = upload.author
        var nextReport = ContinuousClock.now + Self.progressInterval
        _ = try library.importExtract(atPath: path, request) { fraction in
            guard shouldContinue() else { return false }
            guard .now >= nextReport else { return true }
            defer { nextReport = .now + Self.progressInterval }
            // A database that is busy with an import is no reason to stop.
            return (try? update(upload) { $0.progress = fraction }) ?? true
        } whileSwapping: { connection in
            guard try claimed(upload, in: connection) != nil else { throw MapLibraryError.uploadNotFound }
            try connection.mapUploads.delete()
        }
    }

    private func handleFailure(_ error: any Error, of upload: MapUpload, isServerStopping: Bool) throws {
        if isServerStopping || (error as? StoreError)?.isTransient == true {
            // The extract is not at fault, so the attempt does not count.
            try update(upload) { $0.attempts -= 1 }
        } else if case MapLibraryError.muchSmaller = error {
            try end(upload, as: .smaller, cause: "\(error)")
        } else {
            try end(upload, as: .failed, cause: "\(error)")
        }
    }

    private func end(_ upload: MapUpload, as state: MapUpload.State, cause: String) throws {
        try database.write(.mayUseReserve) { connection in
            guard var stored = try claimed(upload, in: connection) else { return }
            stored.state = state
            stored.cause = cause
            stored.attempts = 0
            try connection.mapUploads.save(stored)
            if state == .failed { try connection.maps.deleteParts(owner: upload.id) }
        }
    }

    /// Changes the stored upload. Returns false, and changes nothing, if it is no longer this server's to build.
    @discardableResult
    private func update(_ upload: MapUpload, _ change: (inout MapUpload) -> Void) throws -> Bool {
        try database.write(.mayUseReserve) { connection in
            guard var stored = try claimed(upload, in: connection) else { return false }
            change(&stored)
            try connection.mapUploads.save(stored)
            return true
        }
    }

    /// The upload as it is stored. Nil if it has been cancelled, or another server has taken it over.
    private func claimed(_ upload: MapUpload, in connection: Connection) throws -> MapUpload? {
        guard let stored = try connection.mapUploads.current(), stored.id == upload.id else { return nil }
        return stored.state == .building && stored.attempts == upload.attempts ? stored : nil
    }
}
