import CZip
import Foundation
import HereaboutsText

/// A zip archive in memory, read with libzip, for the readers of workbooks, KMZ files and zipped GIS files.
///
/// All that is unpacked, from the archive and from any archive inside it, counts against one limit. A small archive
/// therefore cannot fill the memory by unpacking to more than the largest file that may be imported.
final class Zip {
    /// An archive with more entries than this is refused.
    private static let mostEntries = 10_000
    private static let readBufferBytes = 64 * 1024

    /// The name of the user's file, for messages.
    let name: String
    /// The paths of the files in the archive.
    private(set) var entryNames: [String] = []

    /// A copy of the archive's bytes, which must stay at one address for as long as libzip reads them.
    private let bytes: UnsafeMutableRawBufferPointer
    private var handle: OpaquePointer?
    /// The archive that this one was unpacked from. Nil for the user's own file.
    private let outer: Zip?
    /// How many more bytes may be unpacked. A nested archive ignores its own count, and uses that of `outer`.
    private var remainingBytes = Records.largestBytes

    /// Whether this archive was unpacked from another.
    var isNested: Bool { outer != nil }

    init(_ data: Data, name: String, inside outer: Zip? = nil) throws(InputError) {
        self.name = name
        self.outer = outer
        bytes = .allocate(byteCount: data.count, alignment: 1)
        data.copyBytes(to: bytes)

        // The 0 tells libzip not to free the bytes, which `deinit` does. Each nil declines the details of an error.
        let source = zip_source_buffer_create(bytes.baseAddress, zip_uint64_t(bytes.count), 0, nil)
        handle = source.flatMap { zip_open_from_source($0, ZIP_RDONLY, nil) }
        guard let handle else {
            // An archive that opens takes over its source, so the source is freed here only if opening failed.
            zip_source_free(source)
            throw InputError(file: name, "the archive is damaged or cut short")
        }
        // Here, and in the later calls that name an entry, the argument 0 means that no libzip flags are set.
        let entryCount = zip_get_num_entries(handle, 0)
        guard (0...Int64(Self.mostEntries)).contains(entryCount) else {
            throw InputError(file: name, "the archive has more than \(Self.mostEntries) entries")
        }
        for index in 0..<zip_uint64_t(entryCount) {
            guard let entryName = zip_get_name(handle, index, 0) else { continue }
            entryNames.append(String(cString: entryName))
        }
    }

    deinit {
        if let handle { zip_discard(handle) }
        bytes.deallocate()
    }

    /// Whether data starts as an archive does, with "PK" and a control character. The control character is needed
    /// because a CSV file may start with "PK" too.
    static func recognizes(_ data: Data) -> Bool {
        guard data.starts(with: "PK".utf8), let thirdByte = data.dropFirst(2).first else { return false }
        return thirdByte < UInt8(ascii: " ")
    }

    /// The entries with a suffix, in any letter case, without the metadata files that macOS adds under the same names.
    ///
    /// - Parameter suffix: It must be given in lower case.
    func entryNames(endingIn suffix: String) -> [String] {
        entryNames.filter { $0.lowercased().hasSuffix(suffix) && !$0.hasPrefix("__MACOSX") }
    }

    /// Opens an entry that is itself an archive.
    func nestedArchive(_ entry: String) throws(InputError) -> Zip {
        try Zip(read(entry), name: name, inside: self)
    }

    /// Unpacks an entry.
    func read(_ entry: String) throws(InputError) -> Data {
        let damaged = InputError(file: name, "its part \(entry.quoted) is missing, damaged or encrypted")
        var status = zip_stat_t()
        guard zip_stat(handle, entry, 0, &status) == 0, let file = zip_fopen(handle, entry, 0) else { throw damaged }
        defer { zip_fclose(file) }

        // Archives are opened only one level deep, so `outer` is always the user's own file.
        let limitHolder = outer ?? self
        guard status.size <= limitHolder.remainingBytes else {
            throw InputError(file: name, "unpacked, it is larger than the limit of \(Records.largestMegabytes) MB")
        }
        var data = Data()
        var buffer = [UInt8](repeating: 0, count: Self.readBufferBytes)
        while true {
            let count = Int(zip_fread(file, &buffer, zip_uint64_t(buffer.count)))
            if count == 0 { break }
            // A negative count is an error. An entry may also be larger than the size that the archive states for it.
            guard count > 0, data.count + count <= status.size else { throw damaged }
            data.append(buffer, count: count)
        }
        limitHolder.remainingBytes -= data.count
        return data
    }
}
