import HereaboutsGeo

/// Works out the house numbers that an `addr:interpolation` line stands for.
enum Interpolation {
    /// More numbers than this between two mapped ones is a slip of the mapper's, and gives none.
    static let mostNumbers = 1000

    /// The numbers between two mapped ones, each with its share of the way from `first` to `last`.
    ///
    /// - Parameter rule: "odd", "even", "all", "alphabetic", or the step as a number.
    static func numbers(between first: String, and last: String, rule: String) -> [(number: String, share: Double)] {
        guard rule != "alphabetic" else { return letters(between: first, and: last) }
        guard let start = EndingInDigits(first), let end = EndingInDigits(last), start.stem == end.stem else {
            return []
        }
        let low = min(start.value, end.value)
        let high = max(start.value, end.value)
        guard let (next, step) = nextAndStep(after: low, rule: rule), (high - low) / step <= mostNumbers else {
            return []
        }
        return stride(from: next, to: high, by: step).map { value in
            let digits = String(value)
            // After "219-02" comes "219-04".
            let zeros = String(repeating: "0", count: max(min(start.width, end.width) - digits.count, 0))
            return (start.stem + zeros + digits, Double(value - start.value) / Double(end.value - start.value))
        }
    }

    private static func nextAndStep(after low: Int, rule: String) -> (Int, Int)? {
        switch rule {
        case "all": return (low + 1, 1)
        case "odd": return (low.isMultiple(of: 2) ? low + 1 : low + 2, 2)
        case "even": return (low.isMultiple(of: 2) ? low + 2 : low + 1, 2)
        default:
            guard let step = Int16(rule).map(Int.init), step > 0 else { return nil }
            return (low + step, step)
        }
    }

    /// Between "7a" and "7d" are "7b" and "7c". A plain "7" comes just before "7a".
    private static func letters(between first: String, and last: String) -> [(number: String, share: Double)] {
        let isUppercase = (first + last).contains(where: \.isUppercase)
        let alphabet = Array(isUppercase ? "ABCDEFGHIJKLMNOPQRSTUVWXYZ" : "abcdefghijklmnopqrstuvwxyz")
        func split(_ number: String) -> (stem: String, index: Int) {
            guard let index = number.last.flatMap(alphabet.firstIndex) else { return (number, -1) }
            return (String(number.dropLast()), index)
        }
        let start = split(first)
        let end = split(last)
        guard start.stem == end.stem else { return [] }
        return stride(from: min(start.index, end.index) + 1, to: max(start.index, end.index), by: 1).map { index in
            (start.stem + String(alphabet[index]), Double(index - start.index) / Double(end.index - start.index))
        }
    }

    /// A house number such as "12" or "219-32", split before its last digits.
    private struct EndingInDigits {
        let stem: String
        let value: Int
        let width: Int

        init?(_ number: String) {
            width = number.reversed().prefix { $0.isASCII && $0.isNumber }.count
            guard let value = Int32(number.suffix(width)) else { return nil }
            self.value = Int(value)
            stem = String(number.dropLast(width))
        }
    }
}

/// A line of at least two points, with the distance to each.
struct MeasuredLine {
    private let points: [Coordinate]
    private var metersToPoint = [0.0]

    init(_ line: [MapPoint]) {
        points = line.map(\.coordinate)
        var meters = 0.0
        for (start, end) in zip(points, points.dropFirst()) {
            meters += start.distance(to: end)
            metersToPoint.append(meters)
        }
    }

    func point(atShare share: Double) -> MapPoint {
        let meters = share * metersToPoint[points.count - 1]
        let end = metersToPoint.dropFirst().firstIndex { $0 >= meters } ?? points.count - 1
        let start = points[end - 1]
        return MapPoint(start.moved(meters: meters - metersToPoint[end - 1], bearing: start.bearing(to: points[end])))
    }
}
