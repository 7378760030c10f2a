import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsText

// The JSON form of a place, which is an element of its story's `places`. `radius` is in metres. `dwell` is how many
// seconds someone must stay at the place before getting its alert, and `blurb` is the text under the alert's title.

extension Place: JSONConvertible {
    /// The members that someone who edits a story may send. The server's editing API refuses others, which are likely
    /// to be mistyped.
    package static let jsonKeys = [
        "id", "lat", "lon", "radius", "polygons", "title", "blurb", "image", "dwell", "audio",
    ]
    /// A radius must be above zero. The least allowed is a millimetre.
    private static let radiusRangeMeters = 0.001...GeoCircle.largestRadiusMeters

    // MARK: - Reading

    /// Reads a place, which takes `defaultID` if it has no id of its own.
    package init(_ fields: JSONFields, defaultID: String) throws(FieldError) {
        let area = try Self.area(in: fields)
        self.init(
            id: try fields.optional("id", .string) ?? defaultID,
            area: area,
            title: try fields.optional("title", .string),
            blurb: try fields.optional("blurb", .string),
            // The length of the image's address is not checked here. The server limits it later, with the story's other
            // texts, in `Story.checkLimits`.
            image: try fields.optional("image", .webAddressOfAnyLength),
            dwell: try fields.optional("dwell", .seconds))
        audio = try fields.optional("audio", .webAddressOfAnyLength)
        stopNumber = try fields.optional("stop", .numberOfStops)
    }

    /// The place's polygons if it has any, and otherwise its circle.
    private static func area(in fields: JSONFields) throws(FieldError) -> Area {
        if let polygonalArea = try fields.optional("polygons", .multiPolygon) { return polygonalArea }
        let center = try fields.coordinate()
        let radius = try fields.optional("radius", .number(in: radiusRangeMeters))
        return Area(GeoCircle(center: center, radiusMeters: radius ?? Place.defaultRadiusMeters))
    }

    // MARK: - Writing

    /// A polygonal place also gives the circle round it (`area.bounds`), for clients that know only circles.
    package var json: JSONValue {
        [
            "id": id,
            "lat": area.bounds.center.latitude,
            "lon": area.bounds.center.longitude,
            "radius": area.bounds.radiusMeters,
            "polygons": area.polygons.isEmpty ? nil : GeoJSON.multiPolygonCoordinates(of: area),
            "title": title,
            "blurb": blurb,
            "image": image?.absoluteString,
            "dwell": dwell?.seconds,
            "audio": audio?.absoluteString,
            "stop": stopNumber,
        ]
    }

    /// Only the circle round the place, which is enough to mark it on a map.
    package var circleJSON: JSONValue {
        [
            "lat": area.bounds.center.latitude,
            "lon": area.bounds.center.longitude,
            "radius": area.bounds.radiusMeters,
        ]
    }
}

extension JSONFields.Kind<Area> {
    /// The member `polygons` of a place.
    fileprivate static var multiPolygon: Self {
        Self("the coordinates of a GeoJSON MultiPolygon") { value throws(FieldError) in
            do {
                return try GeoJSON.multiPolygon(value)
            } catch {
                throw FieldError("\"polygons\": \(error)", field: "polygons")
            }
        }
    }
}
