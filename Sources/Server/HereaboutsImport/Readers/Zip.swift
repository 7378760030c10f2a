import CZip
import Foundation
import HereaboutsText

/// Reads the entries of a zip archive in memory, under one limit on all that comes out of it.
final class Zip {
    private static let mostEntries = 10_000

    let name: String
    private(set) var names: [String] = []
    private let bytes: UnsafeMutableRawBufferPointer
    private var archive: OpaquePointer?
    /// The archive that this one came out of. They share one limit.
    private let outer: Zip?
    private var ownAllowance = Records.largestBytes

    var isNested: Bool { outer != nil }

    /// How many more bytes may come out.
    private var allowance: Int {
        get { (outer ?? self).ownAllowance }
        set { (outer ?? self).ownAllowance = newValue }
    }

    init(_ data: Data, name: String, inside outer: Zip? = nil) throws(InputError) {
        self.outer = outer
        (self.name, bytes) = (name, .allocate(byteCount: data.count, alignment: 1))
        data.copyBytes(to: bytes)
        let source = zip_source_buffer_create(bytes.baseAddress, zip_uint64_t(bytes.count), 0, nil)
        archive = source.flatMap { zip_open_from_source($0, ZIP_RDONLY, nil) }
        guard let archive else {
            zip_source_free(source)
            throw InputError(file: name, "the archive is damaged or cut short")
        }
        let count = zip_get_num_entries(archive, 0)
        guard (0...Int64(Self.mostEntries)).contains(count) else {
            throw InputError(file: name, "the archive has more than \(Self.mostEntries) entries")
        }
        names = (0..<zip_uint64_t(count)).compactMap { zip_get_name(archive, $0, 0).map { String(cString: $0) } }
    }

    deinit {
        if let archive { zip_discard(archive) }
        bytes.deallocate()
    }

    static func recognizes(_ data: Data) -> Bool {
        // "PK" and a control character, since a spreadsheet may start with those letters.
        data.starts(with: "PK".utf8) && data.dropFirst(2).first ?? .max < UInt8(ascii: " ")
    }

    /// In any letter case, and without the copies that a Mac adds.
    func names(endingIn suffix: String) -> [String] {
        names.filter { $0.lowercased().hasSuffix(suffix) && !$0.hasPrefix("__MACOSX") }
    }

    /// An entry that is an archive itself.
    func archive(in entry: String) throws(InputError) -> Zip { try Zip(read(entry), name: name, inside: self) }

    func read(_ entry: String) throws(InputError) -> Data {
        let tooLarge = InputError(
            file: name, "unpacked, it is larger than the limit of \(Records.largestBytes >> 20) MB")
        let damaged = InputError(file: name, "its part \(entry.quoted) is missing, damaged or encrypted")
        var status = zip_stat_t()
        guard zip_stat(archive, entry, 0, &status) == 0, let file = zip_fopen(archive, entry, 0) else { throw damaged }
        defer { zip_fclose(file) }
        guard status.size <= allowance else { throw tooLarge }
        var (data, buffer) = (Data(), [UInt8](repeating: 0, count: 1 << 16))
        while case let count = zip_fread(file, &buffer, zip_uint64_t(buffer.count)), count != 0 {
            // The stated size may be a lie.
            guard count > 0, data.count + Int(count) <= status.size else { throw damaged }
            data.append(buffer, count: Int(count))
        }
        allowance -= data.count
        return data
    }
}
