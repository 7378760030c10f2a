import Foundation

/// Turns an OpenStreetMap extract into the file that a ``LocalMap`` reads.
package enum MapBuilder {
    /// A file of this size has about as many nodes as an import can hold in memory.
    package static let largestExtractBytes = 500 << 20
    /// Reading the extract takes about this share of the time, and writing the map takes the rest.
    private static let readingShare = 0.85

    /// Makes a map. If that fails, nothing is left behind, and any file at `mapPath` stays as it was.
    ///
    /// - Parameters:
    ///   - name: What to call the extract, in the summary and in errors.
    ///   - progress: Called on this thread with the share that is done, from 0 to 1. Returning false cancels.
    /// - Throws: ``MapError``.
    @discardableResult
    package static func build(
        fromExtract path: String, named name: String, to mapPath: String, progress: (Double) -> Bool = { _ in true }
    ) throws -> MapSummary {
        try checkSize(ofExtract: path, named: name)
        let partialPath = "\(mapPath).\(UUID().uuidString).partial"
        defer { unlink(partialPath) }

        let summary = try write(extract: path, named: name, to: partialPath, progress: progress)
        guard progress(1) else { throw MapError.cancelled(name) }
        guard rename(partialPath, mapPath) == 0 else {
            throw MapError(.storage, "The map could not be put at \(mapPath): \(String(cString: strerror(errno)))")
        }
        return summary
    }

    private static func checkSize(ofExtract path: String, named name: String) throws {
        var status = stat()
        guard stat(path, &status) == 0 else {
            throw MapError(.badExtract, "\(name) could not be read: \(String(cString: strerror(errno)))")
        }
        // An extract is read twice, so a pipe will not do.
        guard status.st_mode & S_IFMT == S_IFREG else { throw MapError(.badExtract, "\(name) is not a file") }
        guard status.st_size > 0 else { throw MapError(.badExtract, "\(name) is empty") }
        guard status.st_size <= largestExtractBytes else {
            throw MapError.tooLarge(name, "the limit is \(largestExtractBytes >> 20) MB")
        }
    }

    private static func write(
        extract path: String, named name: String, to mapPath: String, progress: (Double) -> Bool
    ) throws -> MapSummary {
        let contents = MapContents(sourceName: name, store: try NewMapFileStore(path: mapPath))
        try ExtractReader.read(path, named: name, into: contents) { progress($0 * readingShare) }
        return try contents.finish { share in
            guard progress(readingShare + share * (1 - readingShare)) else { throw MapError.cancelled(name) }
        }
    }
}
