/// Joins an answer from pieces. An array would check its uniqueness and count references at each piece, which stalls
/// the loads that follow.
@usableFromInline package struct BodyWriter: ~Copyable {
    @usableFromInline var buffer: UnsafeMutableRawBufferPointer
    @usableFromInline var count = 0

    /// It grows past its capacity when it must.
    package init(capacity: Int) {
        buffer = .allocate(byteCount: max(capacity, 64), alignment: 1)
    }

    deinit { buffer.deallocate() }

    @inlinable package mutating func append(_ bytes: [UInt8], in range: Range<Int>) {
        precondition(range.lowerBound >= 0 && range.upperBound <= bytes.count)
        bytes.withUnsafeBytes { append(UnsafeRawBufferPointer(rebasing: $0[range])) }
    }

    @inlinable @inline(__always) package mutating func append(_ text: StaticString) {
        append(UnsafeRawBufferPointer(start: text.utf8Start, count: text.utf8CodeUnitCount))
    }

    /// Writes a number that is not negative with two decimals, in a tenth of the time that `String` takes.
    package mutating func append(hundredths number: Int) {
        var (rest, length) = (number.magnitude / 1000, 4)
        while rest > 0 { (rest, length) = (rest / 10, length + 1) }
        makeRoom(for: length)
        rest = number.magnitude
        for offset in 1...length {
            buffer[count + length - offset] = offset == 3 ? UInt8(ascii: ".") : 48 + UInt8(rest % 10)
            if offset != 3 { rest /= 10 }
        }
        count += length
    }

    package consuming func finish() -> [UInt8] { Array(UnsafeRawBufferPointer(rebasing: buffer[..<count])) }

    @inlinable @inline(__always) mutating func append(_ bytes: UnsafeRawBufferPointer) {
        guard let source = bytes.baseAddress else { return }
        if count + bytes.count > buffer.count { makeRoom(for: bytes.count) }
        buffer.baseAddress?.advanced(by: count).copyMemory(from: source, byteCount: bytes.count)
        count += bytes.count
    }

    @usableFromInline mutating func makeRoom(for more: Int) {
        guard count + more > buffer.count else { return }
        let larger = UnsafeMutableRawBufferPointer.allocate(byteCount: 2 * (count + more), alignment: 1)
        larger.copyMemory(from: UnsafeRawBufferPointer(rebasing: buffer[..<count]))
        buffer.deallocate()
        buffer = larger
    }
}
