/// Joins a response's body from many small pieces, for the routes that must be fastest, such as the search for places.
///
/// It owns a raw buffer, which it frees when it is destroyed. An array would be slower: it checks its uniqueness and
/// counts references at each piece, which stalls the loads that follow. The appending methods are inlinable so that
/// other modules pay for no call either.
@usableFromInline package struct BodyWriter: ~Copyable {
    private static let leastCapacity = 64

    @usableFromInline var buffer: UnsafeMutableRawBufferPointer
    /// How many bytes of the buffer have been written.
    @usableFromInline var count = 0

    /// Makes a writer with room for `capacity` bytes. It grows past that when it must.
    package init(capacity: Int) {
        buffer = .allocate(byteCount: max(capacity, Self.leastCapacity), alignment: 1)
    }

    deinit { buffer.deallocate() }

    /// Appends part of an array, without making a slice of it.
    @inlinable package mutating func append(_ bytes: [UInt8], in range: Range<Int>) {
        precondition(range.lowerBound >= 0 && range.upperBound <= bytes.count)
        bytes.withUnsafeBytes { append(UnsafeRawBufferPointer(rebasing: $0[range])) }
    }

    @inlinable @inline(__always) package mutating func append(_ text: StaticString) {
        append(UnsafeRawBufferPointer(start: text.utf8Start, count: text.utf8CodeUnitCount))
    }

    /// Appends a number with two decimals, so that 1234 is written as `12.34`. The number must not be negative.
    ///
    /// It takes a tenth of the time that `String` does.
    package mutating func append(hundredths number: Int) {
        let decimalPlaces = 2
        let length = Self.digitCount(of: number.magnitude / 100) + 1 + decimalPlaces
        makeRoom(for: length)

        // The digits are written from the last to the first.
        let lastIndex = count + length - 1
        var remaining = number.magnitude
        for placesFromEnd in 0..<length {
            if placesFromEnd == decimalPlaces {
                buffer[lastIndex - placesFromEnd] = UInt8(ascii: ".")
            } else {
                buffer[lastIndex - placesFromEnd] = UInt8(ascii: "0") + UInt8(remaining % 10)
                remaining /= 10
            }
        }
        count += length
    }

    /// Returns a copy of what was written, and ends the writer.
    package consuming func finish() -> [UInt8] {
        Array(UnsafeRawBufferPointer(rebasing: buffer[..<count]))
    }

    @inlinable @inline(__always) mutating func append(_ bytes: UnsafeRawBufferPointer) {
        guard let source = bytes.baseAddress else { return }
        // `makeRoom` is not inlined, so checking here saves a call for nearly every piece.
        if count + bytes.count > buffer.count {
            makeRoom(for: bytes.count)
        }
        buffer.baseAddress?.advanced(by: count).copyMemory(from: source, byteCount: bytes.count)
        count += bytes.count
    }

    /// Moves to a buffer of twice the needed size, if this one is too small.
    @usableFromInline mutating func makeRoom(for extraBytes: Int) {
        let neededBytes = count + extraBytes
        guard neededBytes > buffer.count else { return }
        let larger = UnsafeMutableRawBufferPointer.allocate(byteCount: 2 * neededBytes, alignment: 1)
        larger.copyMemory(from: UnsafeRawBufferPointer(rebasing: buffer[..<count]))
        buffer.deallocate()
        buffer = larger
    }

    /// How many decimal digits a number has. Zero has one.
    private static func digitCount(of number: UInt) -> Int {
        var digits = 1
        var remaining = number / 10
        while remaining > 0 {
            digits += 1
            remaining /= 10
        }
        return digits
    }
}
