import Foundation
import HereaboutsGazetteer
import HereaboutsGeo
import HereaboutsText

/// What ``Geocode`` or ``Locate`` found for one row of its input.
struct RowPlaces: Sendable, JSONConvertible {
    struct Found: Sendable, JSONConvertible {
        /// Six decimal places of a degree are about 10 cm.
        private static let degreeDecimals = 6
        private static let confidenceDecimals = 3

        let match: PlaceMatch
        /// The words that the place was found from.
        let quote: String

        var json: JSONValue {
            [
                "name": match.name,
                "lat": match.circle.center.latitude.rounded(decimalPlaces: Self.degreeDecimals),
                "lon": match.circle.center.longitude.rounded(decimalPlaces: Self.degreeDecimals),
                "radius": match.circle.radiusMeters.rounded(),
                "confidence": match.confidence.rounded(decimalPlaces: Self.confidenceDecimals),
                "sure": match.isSure,
                "quote": quote,
            ]
        }

        /// Such as "sure  93%  Clark Park  (39.94862, -75.21046; 180 m)".
        var line: String {
            let circle = match.circle
            let position = String(format: "%.5f, %.5f", circle.center.latitude, circle.center.longitude)
            let percent = String(format: "%3.0f%%", match.confidence * 100)
            let radius = Formatted.distance(meters: circle.radiusMeters)
            return "\(match.isSure ? "sure " : "maybe") \(percent)  \(match.name)  (\(position); \(radius))"
        }
    }

    /// The number by which an import's messages would name the row.
    let row: Int
    /// The row's address or title, for a person to recognise it by.
    let label: String
    /// The best first.
    var places: [Found] = []

    var json: JSONValue { ["row": row, "places": places] }

    var lines: [String] {
        var lines = ["Row \(row): \(label)"]
        for place in places {
            lines.append("  " + place.line)
            if place.quote != label { lines.append("              \"\(place.quote)\"") }
        }
        return places.isEmpty ? lines + ["  nothing found"] : lines
    }
}

extension [RowPlaces] {
    func print(asJSON: Bool) throws {
        if asJSON {
            try Console.print(json: ["rows": self])
            return Console.note(MapCommand.credit)
        }
        let sureCount = count { $0.places.first?.match.isSure == true }
        let emptyCount = count { $0.places.isEmpty }
        let maybeCount = count - sureCount - emptyCount
        let summary =
            "\(count.counting("row")): \(sureCount) sure, \(maybeCount) to check, \(emptyCount) with no place."
        try Console.print(lines: flatMap(\.lines) + ["", summary, MapCommand.credit])
    }
}
