import CZlib
import Foundation

extension Data {
    /// Makes a zip archive of text files, with no compression. The fuzzer and the tests make workbooks with it.
    ///
    /// It is written by hand so that it can state a false size, which a zip library would not do.
    ///
    /// - Parameters:
    ///   - files: The path and the text of each file.
    ///   - claimedBytes: The unpacked size to state for every file. Nil states the true sizes.
    package init(zipping files: [(name: String, text: String)], claiming claimedBytes: Int? = nil) {
        var writer = ZipWriter()
        for file in files {
            writer.add(name: Array(file.name.utf8), contents: Array(file.text.utf8), claiming: claimedBytes)
        }
        self.init(writer.archive)
    }
}

/// Lays out a zip archive, as section 4.3 of PKWARE's APPNOTE.TXT describes it: the files, then a directory of them,
/// and then a record that says where the directory is.
private struct ZipWriter {
    private static let fileSignature = 0x0403_4B50
    private static let directoryEntrySignature = 0x0201_4B50
    private static let endSignature = 0x0605_4B50
    /// Version 2.0 of the format.
    private static let version = 20

    private var files: [UInt8] = []
    private var directory: [UInt8] = []
    private var fileCount = 0

    var archive: [UInt8] {
        var end: [UInt8] = []
        end.append32(Self.endSignature)
        end.append16(0)  // The number of this disk
        end.append16(0)  // The disk on which the directory starts
        end.append16(fileCount)  // On this disk
        end.append16(fileCount)  // On all disks
        end.append32(directory.count)
        end.append32(files.count)  // Where the directory starts
        end.append16(0)  // The length of the comment
        return files + directory + end
    }

    mutating func add(name: [UInt8], contents: [UInt8], claiming claimedBytes: Int?) {
        let header = Self.header(name: name, contents: contents, unpackedBytes: claimedBytes ?? contents.count)

        directory.append32(Self.directoryEntrySignature)
        directory.append16(Self.version)  // The writer's
        directory += header
        directory.append16(0)  // The length of the comment
        directory.append16(0)  // The disk on which the file starts
        directory.append16(0)  // Internal attributes
        directory.append32(0)  // External attributes
        directory.append32(files.count)  // Where the file starts
        directory += name

        files.append32(Self.fileSignature)
        files += header
        files += name
        files += contents
        fileCount += 1
    }

    /// The fields that stand before a file, and again in its directory entry.
    private static func header(name: [UInt8], contents: [UInt8], unpackedBytes: Int) -> [UInt8] {
        let checksum = crc32_z(0, contents, contents.count)
        var header: [UInt8] = []
        header.append16(version)  // The least that a reader needs
        header.append16(0)  // Flags
        header.append16(0)  // The method of compression, which is none
        header.append32(0)  // The time and date
        header.append32(Int(checksum))
        header.append32(contents.count)  // The packed size
        header.append32(unpackedBytes)
        header.append16(name.count)
        header.append16(0)  // The length of the extra field
        return header
    }
}

extension [UInt8] {
    /// Appends the low 16 bits of a number, in little-endian order.
    fileprivate mutating func append16(_ value: Int) {
        append(UInt8(truncatingIfNeeded: value))
        append(UInt8(truncatingIfNeeded: value >> 8))
    }

    /// Appends the low 32 bits of a number, in little-endian order.
    fileprivate mutating func append32(_ value: Int) {
        append16(value)
        append16(value >> 16)
    }
}
