/// A list of strings that are stored end to end in one buffer. The ``Catalog`` keeps its ids in these.
///
/// In an array, every `String` of over 15 bytes, such as a UUID, would cost an allocation of its own.
struct StringTable: Sendable {
    private var utf8: [UInt8] = []
    /// String `i` is the bytes from `boundaries[i]` up to `boundaries[i + 1]`.
    private var boundaries = [0]

    mutating func append(_ string: String) {
        utf8.append(contentsOf: string.utf8)
        boundaries.append(utf8.count)
    }

    subscript(index: Int) -> String {
        let bytes = utf8[boundaries[index]..<boundaries[index + 1]]
        return String(decoding: bytes, as: UTF8.self)
    }
}
