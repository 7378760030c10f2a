import COsmium
import Foundation

/// Reads an `.osm.pbf` file with libosmium, and hands each element to a ``MapContents``.
final class ExtractReader {
    /// The position of every node is kept in memory, in 16 bytes. These fill a gigabyte.
    static let mostNodes = 60_000_000
    /// A real map uses a node in little more than one way on average.
    private static let mostNodeUses = 2 * mostNodes
    private static let longestCauseBytes = 200

    private let contents: MapContents
    private var progress: (Double) -> Bool
    /// What ended the reading. An error cannot be thrown through C.
    private var failure: (any Error)?

    private init(contents: MapContents, progress: @escaping (Double) -> Bool) {
        self.contents = contents
        self.progress = progress
    }

    /// - Parameter name: What to call the file in an error.
    static func read(_ path: String, named name: String, into contents: MapContents, progress: (Double) -> Bool) throws
    {
        try withoutActuallyEscaping(progress) { progress in
            let reader = ExtractReader(contents: contents, progress: progress)
            defer { reader.progress = { _ in false } }
            // libosmium would download a path that looks like a URL. An absolute path never does.
            let (status, cause) = reader.read(absolutePath: URL(fileURLWithPath: path).path)
            if let error = reader.failure ?? error(for: status, cause: cause, name: name) {
                throw error
            }
        }
    }

    private func read(absolutePath: String) -> (OSMStatus, cause: String) {
        let path = strdup(absolutePath)
        let keys = TagKey.allCases.map { strdup($0.text) }
        defer {
            for text in keys + [path] {
                free(text)
            }
        }

        var request = OSMReadRequest()
        request.path = UnsafePointer(path)
        request.mostNodes = Self.mostNodes
        request.mostNodeUses = Self.mostNodeUses
        request.context = Unmanaged.passUnretained(self).toOpaque()
        request.onRelation = { context, relation in
            guard let relation, let reader = ExtractReader.from(context) else { return false }
            return reader.contents.note(relation: MapElement(raw: relation.pointee))
        }
        request.onElement = { context, element in
            guard let element, let reader = ExtractReader.from(context) else { return false }
            return reader.add(MapElement(raw: element.pointee))
        }
        request.onProgress = { context, share in
            ExtractReader.from(context)?.progress(share) ?? false
        }

        var cause = [UInt8](repeating: 0, count: Self.longestCauseBytes)
        let status = keys.map { UnsafePointer($0) }.withUnsafeBufferPointer { keys in
            request.keys = keys.baseAddress
            request.keyCount = keys.count
            return osmRead(&request, &cause, Self.longestCauseBytes)
        }
        return (status, String(decoding: cause.prefix { $0 != 0 }, as: UTF8.self))
    }

    private static func from(_ context: UnsafeMutableRawPointer?) -> ExtractReader? {
        context.map { Unmanaged<ExtractReader>.fromOpaque($0).takeUnretainedValue() }
    }

    private func add(_ element: MapElement) -> Bool {
        do {
            try contents.add(element)
            return true
        } catch {
            failure = error
            return false
        }
    }

    private static func error(for status: OSMStatus, cause: String, name: String) -> MapError? {
        switch status {
        case .done:
            nil
        case .stopped:
            .cancelled(name)
        case .notPBF:
            MapError(
                .badExtract,
                "\(name) is not an OpenStreetMap extract in PBF format. Download one, whose name ends in .osm.pbf")
        case .damaged:
            MapError(.badExtract, "\(name) is damaged or cut off (\(cause)). Download it again")
        case .history:
            MapError(.badExtract, "\(name) holds the map's history. Use an extract of the map as it is now")
        case .unsorted:
            MapError(.badExtract, "\(name) is out of order, or has an element twice. Put it right with `osmium sort`")
        case .tooLarge:
            .tooLarge(name, "it has over \(mostNodes / 1_000_000) million nodes, or as much in ways and areas")
        case .systemFailure:
            MapError(.storage, "\(name) could not be read: \(cause)")
        }
    }
}
