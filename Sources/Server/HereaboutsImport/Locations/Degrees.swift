import HereaboutsGeo
import HereaboutsText

/// The facts about latitudes and longitudes by which an import judges the numbers in a file.
enum Degrees {
    static let greatestLatitude = 90.0
    static let greatestLongitude = 180.0
    static let fullTurn = 360.0
    /// Hardly any story is about a place south of this. A position there more likely has its latitude and longitude
    /// swapped: Philadelphia's 39.95, -75.16 becomes latitude -75.16.
    static let antarcticLatitude = -60.0

    /// A longitude beyond ±180° is *wrapped* if adding or subtracting at most this many turns of 360° brings it into
    /// range. A number that is further out is taken for some other mistake.
    private static let mostWrappedTurns = 2.0
    /// An unwrapped longitude is rounded to nine decimal places, to drop the error of the subtraction.
    private static let roundingScale = 1e9

    /// Reads a number, or degrees with minutes, seconds and "N" or "S". It does not check the range.
    static func latitude(in text: String) -> Double? {
        Numeral.degrees(text, compass: ("N", "S"))
    }

    /// Reads a number, or degrees with minutes, seconds and "E" or "W". It does not check the range.
    static func longitude(in text: String) -> Double? {
        Numeral.degrees(text, compass: ("E", "W"))
    }

    /// Whether a number could be the latitude of a story.
    static func isLikelyLatitude(_ number: Double) -> Bool {
        (antarcticLatitude...greatestLatitude).contains(number)
    }

    /// Whether a longitude is one that a web map gives after a pan round the world, such as 284.84 for -75.16.
    static func isWrapped(longitude: Double) -> Bool {
        abs(longitude) > greatestLongitude && abs(longitude) <= greatestLongitude + mostWrappedTurns * fullTurn
    }

    /// Brings a longitude back into range by whole turns.
    static func unwrapped(longitude: Double) -> Double {
        (longitude.remainder(dividingBy: fullTurn) * roundingScale).rounded() / roundingScale
    }
}

extension Coordinate {
    /// Latitude 0 and longitude 0, which files use for a missing position.
    static let nullIsland = Coordinate(latitude: 0, longitude: 0)

    /// The point with its latitude and longitude exchanged.
    package var swapped: Coordinate { Coordinate(latitude: longitude, longitude: latitude) }

    /// The point with its longitude brought back into range by whole turns.
    var unwrapped: Coordinate { Coordinate(latitude: latitude, longitude: Degrees.unwrapped(longitude: longitude)) }
}
