import Foundation

// Reads a user's file from the disk, under a limit on its size.
extension TextFile {
    private static let bytesPerMegabyte = 1 << 20
    private static let largestMegabytes = 256
    /// How much is read at a time, and so by how much a pipe can overshoot the limit before it is stopped.
    private static let chunkBytes = 4 * bytesPerMegabyte

    /// The size limit of a file, which is held in memory whole.
    package static let largestBytes = largestMegabytes * bytesPerMegabyte

    /// Reads and decodes the file at a path.
    ///
    /// - Parameter encoding: The encoding's IANA name, such as "windows-1252". If it is nil, the encoding is detected.
    package init(path: String, encoding: String? = nil) throws(InputError) {
        // `init(name:data:encoding:)` checks the length of the data, and so refuses a pipe that went over the limit.
        try self.init(name: path, data: Self.data(at: path), encoding: encoding)
    }

    /// The bytes of any file, whether or not it is text.
    ///
    /// A file over ``largestBytes`` is refused. A pipe or a device has no size to check, so reading stops soon after
    /// the limit, and the caller must refuse a result that is too long.
    package static func data(at path: String) throws(InputError) -> Data {
        var isFolder: ObjCBool = false
        guard FileManager.default.fileExists(atPath: path, isDirectory: &isFolder) else {
            throw InputError(file: path, "there is no such file")
        }
        guard !isFolder.boolValue else {
            throw InputError(file: path, "this is a folder. Name the files in it")
        }
        let attributes = try? FileManager.default.attributesOfItem(atPath: path)
        if let size = attributes?[.size] as? Int, size > largestBytes {
            throw tooLarge(path)
        }
        do {
            return try readUntilEndOrLimit(path)
        } catch {
            throw InputError(file: path, "it cannot be read: \(error.localizedDescription)")
        }
    }

    /// The error for a file that is over ``largestBytes``.
    package static func tooLarge(_ name: String) -> InputError {
        InputError(file: name, "it is larger than the limit of \(largestMegabytes) MB")
    }

    private static func readUntilEndOrLimit(_ path: String) throws -> Data {
        let handle = try FileHandle(forReadingFrom: URL(fileURLWithPath: path))
        defer { try? handle.close() }
        var data = Data()
        while data.count <= largestBytes {
            guard let chunk = try handle.read(upToCount: chunkBytes), !chunk.isEmpty else { break }
            data.append(chunk)
        }
        return data
    }
}
