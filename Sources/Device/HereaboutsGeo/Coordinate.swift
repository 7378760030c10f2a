import Foundation

/// A point on the Earth, in degrees.
///
/// Distances are measured on a sphere of the Earth's mean radius, so they may differ by up to 0.6% from distances on
/// the Earth's true, slightly flattened shape.
public struct Coordinate: Hashable, Sendable, Codable {
    /// Degrees north of the equator, from -90 to 90.
    public var latitude: Double
    /// Degrees east of Greenwich, from -180 to 180.
    public var longitude: Double

    /// Creates a coordinate. Any numbers are accepted; see ``isValid``.
    public init(latitude: Double, longitude: Double) {
        self.latitude = latitude
        self.longitude = longitude
    }

    /// Whether both numbers are in range. NaN is not.
    public var isValid: Bool { abs(latitude) <= 90 && abs(longitude) <= 180 }

    /// The great-circle distance to another point, in metres.
    public func distance(to other: Coordinate) -> Double {
        UnitVector(self).distance(to: UnitVector(other))
    }

    /// These keys are in saved files, so they must not change.
    private enum CodingKeys: String, CodingKey {
        case latitude = "lat"
        case longitude = "lon"
    }
}

extension Coordinate {
    /// The direction in which to set off for another point, in radians clockwise from north.
    package func bearing(to other: Coordinate) -> Double {
        // `frame` has the directions east and north as seen from here. The bearing is the angle of the target's
        // components along those two.
        let frame = TangentFrame(at: self)
        let target = UnitVector(other)
        return atan2(frame.east.dot(target), frame.north.dot(target))
    }

    /// The point reached along a great circle that sets off at `bearing`, in radians clockwise from north.
    package func moved(meters: Double, bearing: Double) -> Coordinate {
        moved(north: meters * cos(bearing), east: meters * sin(bearing))
    }

    /// The point that is so many metres north and east of here. It is reached in one straight move along a great
    /// circle, and not by going first north and then east.
    package func moved(north: Double, east: Double) -> Coordinate {
        TangentFrame(at: self).point(north: north, east: east).coordinate
    }

    /// The point part of the way to another, along the great circle. A `share` of 0 is here, and 1 is `other`.
    package func moved(share: Double, towards other: Coordinate) -> Coordinate {
        moved(meters: distance(to: other) * share, bearing: bearing(to: other))
    }

    /// Throws an error that says which number is wrong, unless the coordinate is valid.
    package func validate() throws(GeometryError) {
        guard abs(latitude) <= 90 else {
            let isValidIfSwapped = Coordinate(latitude: longitude, longitude: latitude).isValid
            let hint = isValidIfSwapped ? ". Are latitude and longitude swapped?" : ""
            throw GeometryError("latitude \(latitude) is outside -90...90\(hint)")
        }
        guard abs(longitude) <= 180 else { throw GeometryError("longitude \(longitude) is outside -180...180") }
    }
}
