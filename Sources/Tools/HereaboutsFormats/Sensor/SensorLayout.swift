import Foundation
import HereaboutsText

/// Where a sensor file keeps its time and its three axes.
struct SensorLayout {
    struct Row {
        var time: Double
        var value: SIMD3<Double>
        var line = 0
    }

    private static let timeNames = [
        "t", "time", "timestamp", "secondselapsed", "elapsed", "seconds", "datetime", "loggingtime", "zeit", "epoch",
        "date", "ts", "millis", "ms", "ns",
    ]
    private static let timeUnits = ["s": 1, "sec": 1, "seconds": 1, "ms": 1e-3, "millis": 1e-3, "us": 1e-6, "ns": 1e-9]
    private static let powers = (0...22).map { pow(10.0, Double($0)) }

    /// Its names say that gravity has been taken out.
    private(set) var isLinear = false
    /// In one unit of its time, if the header says.
    private(set) var seconds: Double?
    private let separator: UInt8
    /// For each column, 0 to 2 for an axis, 3 for the time, and -1 for the rest.
    private let roles: [Int]
    private let timestamps = TimestampParser()

    init?(header: String) {
        for separator in RowReader.separators + [32] {
            let names = header.utf8.split(separator: separator, omittingEmptySubsequences: separator == 32).map {
                String(decoding: $0, as: UTF8.self).lowercased()
            }
            let bare = names.map { String($0.prefix { $0 != "(" && $0 != "[" }) }
            let axes = ["x", "y", "z"].map { axis in
                bare.indices.compactMap { index in Self.rank(of: bare[index], as: axis).map { ($0, index) } }.min {
                    $0 < $1
                }
            }
            let exact = Self.timeNames.lazy.compactMap { name in bare.firstIndex { $0.fieldName == name } }.first
            guard let time = exact ?? bare.firstIndex(where: { $0.contains("time") || $0.hasPrefix("t_") }),
                case let found = axes.compactMap({ $0 }), Set(found.map(\.1) + [time]).count == 4
            else { continue }
            (self.separator, isLinear) = (separator, found[0].0 == 2)
            seconds = names[time].split { !$0.isLetter }.compactMap { Self.timeUnits[String($0)] }.first
            roles = names.indices.map { index in (found.map(\.1) + [time]).firstIndex(of: index) ?? -1 }
            return
        }
        return nil
    }

    init?(numbers line: String) {
        let fits = { (separator: UInt8) in
            line.utf8.split(separator: separator).map {
                Numeral.parse(String(decoding: $0, as: UTF8.self).trimmed) != nil
            } == [true, true, true, true]
        }
        guard let separator = (RowReader.separators + [32]).first(where: fits) else { return nil }
        (self.separator, roles) = (separator, [3, 0, 1, 2])
    }

    static func missingColumns(in lines: [String], file: String) -> InputError {
        guard let first = lines.first(where: { !$0.trimmed.isEmpty }) else {
            return InputError(file: file, "the file is empty")
        }
        return InputError(
            file: file, "it needs columns with names such as time, x, y and z, and its header is \(first.quoted)")
    }

    /// Nil for a blank row, a comment, or the header again.
    func row(in bytes: [UInt8], _ range: Range<Int>) throws(FieldError) -> Row? {
        var (numbers, found, start) = (SIMD4<Double>.zero, 0, range.lowerBound)
        for role in roles where start <= range.upperBound {
            while separator == 32, start < range.upperBound, bytes[start] == 32 { start += 1 }
            var (end, isQuoted) = (start, false)
            while end < range.upperBound, isQuoted || bytes[end] != separator {
                if bytes[end] == 34 { isQuoted.toggle() }
                end += 1
            }
            if role >= 0,
                let number = Self.plainNumber(bytes, start..<end) ?? unusual(bytes[start..<end], isTime: role == 3)
            {
                (numbers[role], found) = (number, found + 1)
            }
            start = end + 1
        }
        guard found < 4 else { return Row(time: numbers.w, value: SIMD3(numbers.x, numbers.y, numbers.z)) }
        let text = String(decoding: bytes[range], as: UTF8.self)
        if text.hasPrefix("#") || !text.contains(where: { $0.isLetter || $0.isNumber })
            || SensorLayout(header: text) != nil
        {
            return nil
        }
        throw FieldError("\(text.quoted) is not a time and three numbers")
    }

    private func unusual(_ cell: ArraySlice<UInt8>, isTime: Bool) -> Double? {
        let text = String(decoding: cell.filter { $0 != 34 }, as: UTF8.self).trimmed
        if let number = Numeral.parse(text) { return number.isFinite ? number : nil }
        return isTime ? (try? timestamps.instant(text))?.date(in: .gmt).timeIntervalSince1970 : nil
    }

    /// Millions of these are read, and making a string of each would take most of the time.
    private static func plainNumber(_ bytes: [UInt8], _ range: Range<Int>) -> Double? {
        var (digits, count, decimals, exponent, index) = (0.0, 0, -1, 0, range.lowerBound)
        let isNegative = !range.isEmpty && bytes[index] == 45
        if isNegative { index += 1 }
        while index < range.upperBound {
            let byte = bytes[index]
            if byte &- 48 < 10 {
                (digits, count, decimals) = (
                    digits * 10 + Double(byte - 48), count + 1, decimals < 0 ? -1 : decimals + 1
                )
            } else if byte == 46, decimals < 0 {
                decimals = 0
            } else if byte | 32 == 101,
                let power = Int8(String(decoding: bytes[index + 1..<range.upperBound], as: UTF8.self))
            {
                exponent = Int(power)
                break
            } else {
                return nil
            }
            index += 1
        }
        let shift = exponent - max(decimals, 0)
        guard (1...22).contains(count), abs(shift) <= 22 else { return nil }
        return (isNegative ? -digits : digits) / (shift < 0 ? powers[-shift] : 1 / powers[shift])
    }

    /// Lower is better: an accelerometer's own column, then a bare letter, then one with no gravity. Nil for another sensor's.
    private static func rank(of name: String, as axis: String) -> Int? {
        let words = name.split { !$0.isLetter }.map(String.init)
        let whole = words.joined()
        guard
            words.contains(axis)
                || ["a", "acc", "accel", "acceleration", "gf", "accelerometeracceleration", "useracceleration"]
                    .contains(where: { $0 + axis == whole || axis + $0 == whole }),
            !["gyr", "mag", "rot", "grav", "quat", "orient"].contains(where: whole.contains)
        else { return nil }
        return whole.contains("lin") || whole.contains("user")
            ? 2 : whole.contains("acc") || whole.hasPrefix("gf") ? 0 : 1
    }
}
