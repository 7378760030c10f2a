/// A postal code, in one spelling.
struct PostalCode {
    let text: String
    /// With # for each digit and @ for each letter.
    let shape: String

    /// - Parameter isZIP: Whether a spreadsheet may have dropped a first zero.
    init?(_ written: String, isZIP: Bool) {
        var marks = Array(written.utf8.prefix(20)).filter { (48...57).contains($0) || (97...122).contains($0 | 32) }.map
        { $0 > 96 ? $0 - 32 : $0 }
        guard marks.contains(where: { $0 < 58 }), marks.count <= 10 else { return nil }
        if marks.allSatisfy({ $0 < 58 }) {
            marks = marks.count == 9 ? Array(marks.prefix(5)) : isZIP && marks.count == 4 ? [48] + marks : marks
        }
        shape = String(decoding: marks.map { $0 < 58 ? 35 : 64 }, as: UTF8.self)
        // British, Canadian and Dutch codes have a space.
        if shape.hasPrefix("@"), shape.hasSuffix("#@@") || shape.hasSuffix("#@#") {
            marks.insert(32, at: marks.count - 3)
        }
        if shape == "####@@" { marks.insert(32, at: 4) }
        if !shape.contains("@"), case let head = written.utf8.prefix(while: { (48...57).contains($0) }),
            head.count >= 2, head.count < marks.count, written.utf8.dropFirst(head.count).first == 45
        {
            marks.insert(45, at: head.count)
        }
        text = String(decoding: marks, as: UTF8.self)
    }

    /// Nil unless it could be a ZIP code.
    var zip: Int? { shape == "#####" ? Int(text) : nil }
    /// Few countries have codes like it.
    var isDistinctive: Bool { text.contains(" ") }
}
