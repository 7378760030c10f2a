import HereaboutsGeo
import HereaboutsText

extension JSONFields {
    /// The members `lat` and `lon`.
    package func coordinate() throws(FieldError) -> Coordinate {
        Coordinate(
            latitude: try required("lat", .number(in: -90...90)),
            longitude: try required("lon", .number(in: -180...180)))
    }
}
