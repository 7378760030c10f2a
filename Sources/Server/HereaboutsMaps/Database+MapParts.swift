import Foundation
import HereaboutsStore

// Moves large files into and out of the database, holding only one part in memory at a time.
extension Database {
    /// Each part is written in a transaction of its own, so this size keeps other writers from waiting long.
    private static let partBytes = 1 << 20

    func storeParts(ofFile path: String, owner: String) throws {
        let file = try FileHandle(forReadingFrom: URL(fileURLWithPath: path))
        var start = 0
        while let part = try file.read(upToCount: Self.partBytes), !part.isEmpty {
            try write { try $0.maps.addPart(Array(part), at: start, owner: owner) }
            start += part.count
        }
    }
}

extension MapStore {
    /// Joins an owner's parts into a new file. Throws if they do not make up `byteCount` bytes.
    func writeParts(owner: String, byteCount: Int, toFile path: String) throws {
        guard let file = fopen(path, "wbe") else { throw StoreError.lastSystemError(at: path) }
        defer { fclose(file) }

        var start = 0
        while start < byteCount {
            guard let part = try part(at: start, owner: owner), !part.isEmpty else {
                throw StoreError(.damaged, "a part of the map is missing from the database. Import the map again")
            }
            guard fwrite(part, 1, part.count, file) == part.count else { throw StoreError.lastSystemError(at: path) }
            start += part.count
        }
        guard fflush(file) == 0 else { throw StoreError.lastSystemError(at: path) }
    }
}
