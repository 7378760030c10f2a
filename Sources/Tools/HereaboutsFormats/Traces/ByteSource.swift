import CZlib
import Foundation
import HereaboutsText

/// A file's bytes, a chunk at a time, unpacked by zlib if it is gzipped. A history of ten years is too large to hold whole.
struct ByteSource {
    private final class Handle {
        let file: gzFile

        init(_ file: gzFile) { self.file = file }
        deinit { gzclose(file) }
    }

    static let chunkBytes = 1 << 20
    /// Google's Records.json takes about 200 MB a year.
    static let largestBytes = 4 << 30

    let name: String
    /// The bytes in hand.
    private(set) var chunk: [UInt8] = []
    private var handle: Handle?
    private var totalBytes = 0

    init(name: String, bytes: [UInt8]) {
        self.name = name
        chunk = bytes
    }

    init(path: String) throws(InputError) {
        name = path
        guard !FileManager.default.isDirectory(path), let file = gzopen(path, "rb") else {
            // Its error names the cause.
            _ = try TextFile.data(at: path)
            throw InputError(file: path, "it cannot be read")
        }
        handle = Handle(file)
        _ = try advance()
    }

    /// Whether it is JSON in UTF-8, or lines that end in JSON as those of the OwnTracks Recorder do.
    var startsLikeJSON: Bool {
        let start = chunk.drop { $0 <= UInt8(ascii: " ") && $0 != 0 || $0 >= 0x80 }.prefix(200)
        guard !start.contains(0) else { return false }
        return start.first == UInt8(ascii: "{") || start.first == UInt8(ascii: "[")
            || start.first?.isDigit == true
                && start.prefix { $0 != UInt8(ascii: "\n") }.firstRange(of: "\t{".utf8) != nil
    }

    /// Takes the next chunk in hand. False at the end.
    mutating func advance() throws(InputError) -> Bool {
        guard let file = handle?.file else { return false }
        chunk = [UInt8](unsafeUninitializedCapacity: Self.chunkBytes) { buffer, count in
            count = max(Int(gzread(file, buffer.baseAddress, UInt32(Self.chunkBytes))), 0)
        }
        var status = Z_OK
        gzerror(file, &status)
        guard status == Z_OK else { throw InputError(file: name, "it is damaged or cut short, and cannot be unpacked") }
        totalBytes += chunk.count
        guard totalBytes <= Self.largestBytes else {
            throw InputError(file: name, "it is larger than the limit of \(Self.largestBytes >> 30) GB")
        }
        return !chunk.isEmpty
    }

    mutating func readAll(upTo limit: Int) throws(InputError) -> Data {
        var data = Data()
        repeat {
            data += chunk
            guard data.count <= limit else { throw TextFile.tooLarge(name) }
        } while try advance()
        return data
    }
}

extension FileManager {
    fileprivate func isDirectory(_ path: String) -> Bool {
        (try? attributesOfItem(atPath: URL(fileURLWithPath: path).resolvingSymlinksInPath().path))?[.type]
            as? FileAttributeType == .typeDirectory
    }
}
