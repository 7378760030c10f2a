import HereaboutsGeo
import HereaboutsText

extension JSONFields {
    /// Reads the members `lat` and `lon` of a JSON object, which are in degrees.
    ///
    /// - Throws: If either is missing or out of range.
    package func coordinate() throws(FieldError) -> Coordinate {
        let latitude = try required("lat", .number(in: -90...90))
        let longitude = try required("lon", .number(in: -180...180))
        return Coordinate(latitude: latitude, longitude: longitude)
    }
}
