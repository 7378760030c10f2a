/// Finds where a JSON text goes wrong, which Foundation's decoder does not say on every platform.
struct JSONFault {
    private let bytes: [UInt8]
    private var position = 0

    /// Nil if the structure is sound. The text must have passed the limit on nesting.
    static func find(in text: String, file: String) -> InputError? {
        var scanner = JSONFault(bytes: Array(text.utf8))
        do {
            try scanner.value()
            guard scanner.peek() != nil else { return nil }
            throw scanner.expected("the end")
        } catch {
            let row = scanner.bytes[..<scanner.position].count { $0 == 10 } + 1
            return InputError(file: file, row: row, "not valid JSON: \(error)")
        }
    }

    private mutating func value() throws(FieldError) {
        if take("{") {
            try list(closedBy: "}", isKeyed: true)
        } else if take("[") {
            try list(closedBy: "]", isKeyed: false)
        } else if take("\"") {
            try string()
        } else {
            let word = bytes[position...].prefix { $0 > 32 && !",:]}".utf8.contains($0) }
            let text = String(decoding: word, as: UTF8.self)
            guard ["true", "false", "null"].contains(text) || Self.isNumber(text) else { throw expected("a value") }
            position += word.count
        }
    }

    /// Foundation allows a comma after the last element, so this does too.
    private mutating func list(closedBy closer: UnicodeScalar, isKeyed: Bool) throws(FieldError) {
        repeat {
            if take(closer) { return }
            if isKeyed {
                guard take("\"") else { throw expected("a name in double quotes") }
                try string()
                guard take(":") else { throw expected("a colon") }
            }
            try value()
        } while take(",")
        guard take(closer) else { throw expected("a comma or \(closer)") }
    }

    private mutating func string() throws(FieldError) {
        while position < bytes.count, bytes[position] >= 32 {
            position += 1
            if bytes[position - 1] == UInt8(ascii: "\"") { return }
            guard bytes[position - 1] == UInt8(ascii: "\\") else { continue }
            guard position < bytes.count, #""\/bfnrtu"#.utf8.contains(bytes[position]) else {
                throw FieldError("a backslash in a string must be doubled")
            }
            position += 1
        }
        throw FieldError("a string is not closed, or holds a tab or line break")
    }

    private static func isNumber(_ text: String) -> Bool {
        let digits = Array(text.utf8.dropFirst(text.hasPrefix("-") ? 1 : 0).prefix(2))
        guard digits.first?.isDigit == true, digits.count < 2 || digits[0] != 48 || !digits[1].isDigit else {
            return false
        }
        return Numeral.parse(text)?.isFinite == true
    }

    private mutating func peek() -> UInt8? {
        while position < bytes.count, bytes[position] <= 32 { position += 1 }
        return position < bytes.count ? bytes[position] : nil
    }

    private mutating func take(_ mark: UnicodeScalar) -> Bool {
        guard peek() == UInt8(ascii: mark) else { return false }
        position += 1
        return true
    }

    private func expected(_ what: String) -> FieldError {
        let rest = String(decoding: bytes[position...].prefix(24).prefix { $0 != 10 }, as: UTF8.self)
        return FieldError("expected \(what), but \(rest.isEmpty ? "the text ends" : "found \(rest.quoted)")")
    }
}
