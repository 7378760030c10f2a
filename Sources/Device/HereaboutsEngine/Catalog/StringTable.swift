/// A list of strings that are stored end to end in one buffer. The ``Catalog``, which may index 100,000 places, keeps
/// the ids of its places and stories in these to save memory.
///
/// Swift stores only up to 15 bytes inside a `String` itself. So in an array, every longer string, such as a UUID,
/// would cost a heap allocation of its own.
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
