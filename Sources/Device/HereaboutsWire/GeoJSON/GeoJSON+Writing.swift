import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsText

extension GeoJSON {
    /// One place of a story as a GeoJSON feature, which ``places(in:file:zone:isLenient:)`` reads back as that place.
    ///
    /// A circle becomes a Point with the property `radius`. The properties are the story's, overlaid with the place's.
    package static func feature(_ place: Place, of story: Story) -> JSONValue {
        // `area.bounds` is the circle round an area. An area with no polygons is just that circle.
        let isCircle = place.area.polygons.isEmpty
        let placeProperties: JSONValue = [
            // The place's id replaces the story's `id` in the merge below, so the story's id goes under `story`.
            "id": place.id,
            "story": story.id,
            "radius": isCircle ? place.area.bounds.radiusMeters : nil,
            "title": place.title,
            "blurb": place.blurb,
            "image": place.image?.absoluteString,
            // How long someone must stay at the place before getting its alert.
            "dwell": place.dwell?.seconds,
            "audio": place.audio?.absoluteString,
            "stop": place.stopNumber,
        ]
        return [
            "type": "Feature",
            "id": place.id,
            "geometry": geometry(of: place.area),
            // In the merge, the place's members win. A member of `placeProperties` that is nil is left out, so the
            // story's value stays.
            "properties": story.jsonWithoutPlaces + placeProperties,
        ]
    }

    /// The member `coordinates` of a MultiPolygon: for each polygon, its outline and then its holes.
    static func multiPolygonCoordinates(of area: Area) -> JSONValue {
        let polygons = area.polygons.map { polygon in
            let rings = [polygon.outline] + polygon.holes
            return rings.map(closedRing)
        }
        return polygons.json
    }

    private static func geometry(of area: Area) -> JSONValue {
        if area.polygons.isEmpty {
            return ["type": "Point", "coordinates": position(of: area.bounds.center)]
        }
        return ["type": "MultiPolygon", "coordinates": multiPolygonCoordinates(of: area)]
    }

    /// GeoJSON repeats a ring's first corner at its end.
    private static func closedRing(_ corners: [Coordinate]) -> JSONValue {
        let closed = corners + corners.prefix(1)
        return closed.map(position(of:)).json
    }

    private static func position(of point: Coordinate) -> JSONValue {
        [point.longitude, point.latitude].json
    }
}
