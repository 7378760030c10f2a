/// Packs numbers, text and lines into few bytes. ``BlobReader`` unpacks them.
///
/// A number is a signed varint, as in Protocol Buffers, so a small one is short. Each point of a line is therefore
/// stored as the step from the point before.
struct BlobWriter {
    private(set) var bytes: [UInt8] = []

    mutating func removeAll() {
        bytes.removeAll(keepingCapacity: true)
    }

    mutating func add(_ number: Int) {
        // The sign moves to the lowest bit.
        var rest = UInt(bitPattern: (number << 1) ^ (number >> 63))
        while rest >= 0x80 {
            bytes.append(UInt8(truncatingIfNeeded: rest) | 0x80)
            rest >>= 7
        }
        bytes.append(UInt8(rest))
    }

    mutating func add(_ text: String) {
        add(text.utf8.count)
        bytes.append(contentsOf: text.utf8)
    }

    mutating func add(_ texts: [String]) {
        add(texts.count)
        for text in texts {
            add(text)
        }
    }

    /// Adds another blob after its length, so that a reader can skip it.
    mutating func add(_ blob: BlobWriter) {
        add(blob.bytes.count)
        bytes.append(contentsOf: blob.bytes)
    }

    mutating func add(_ point: MapPoint, from origin: MapPoint = MapPoint(x: 0, y: 0)) {
        add(point.x - origin.x)
        add(point.y - origin.y)
    }

    mutating func add(_ lines: [[MapPoint]], from origin: MapPoint = MapPoint(x: 0, y: 0)) {
        var previous = origin
        add(lines.count)
        for line in lines {
            add(line.count)
            for point in line {
                add(point, from: previous)
                previous = point
            }
        }
    }
}

/// Unpacks what a ``BlobWriter`` packed. It throws if the bytes are damaged.
struct BlobReader {
    static let damage = MapError(.storage, "The map's file is damaged. Import the extract again")

    private let bytes: [UInt8]
    private var position = 0

    init(_ bytes: [UInt8]) {
        self.bytes = bytes
    }

    var isAtEnd: Bool { position >= bytes.count }

    mutating func number() throws -> Int {
        var value: UInt = 0
        var shift = 0
        while position < bytes.count {
            let byte = bytes[position]
            position += 1
            value |= UInt(byte & 0x7F) << shift
            shift += 7
            if byte < 0x80 {
                return Int(value >> 1) ^ -Int(value & 1)
            }
        }
        throw Self.damage
    }

    /// The number of things that follow, each of which takes at least a byte.
    mutating func count() throws -> Int {
        let count = try number()
        guard count >= 0, count <= bytes.count - position else { throw Self.damage }
        return count
    }

    /// - Parameter length: What ``count()`` has just returned.
    mutating func skip(_ length: Int) {
        position += length
    }

    mutating func text() throws -> String {
        let length = try count()
        defer { skip(length) }
        return String(decoding: bytes[position..<position + length], as: UTF8.self)
    }

    mutating func optionalText() throws -> String? {
        let text = try text()
        return text.isEmpty ? nil : text
    }

    mutating func texts() throws -> [String] {
        try (0..<count()).map { _ in try text() }
    }

    mutating func point(from origin: MapPoint = MapPoint(x: 0, y: 0)) throws -> MapPoint {
        let point = try MapPoint(x: origin.x &+ number(), y: origin.y &+ number())
        let isOnEarth = point.x.magnitude <= MapPoint.halfTurn && point.y.magnitude <= MapPoint.halfTurn / 2
        guard isOnEarth else { throw Self.damage }
        return point
    }

    mutating func lines(from origin: MapPoint = MapPoint(x: 0, y: 0)) throws -> [[MapPoint]] {
        var previous = origin
        return try (0..<count()).map { _ in
            try (0..<count()).map { _ in
                previous = try point(from: previous)
                return previous
            }
        }
    }
}
