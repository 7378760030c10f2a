import Foundation
import HereaboutsGeo
import HereaboutsHTTP
import HereaboutsModel
import HereaboutsStore

/// Ground where nothing may alert, such as a school or a shelter. A place that touches it is left out of everything public,
/// so phones never learn of the area.
struct NoAlertArea: Sendable, JSONConvertible {
    /// Its title is the area's name.
    let place: Place

    init(_ fields: JSONFields, id: String) throws(FieldError) {
        let read = try Place(fields, defaultID: id)
        guard let name = read.title, !name.trimmed.isEmpty else {
            throw FieldError("the area needs a name", field: "title")
        }
        place = Place(id: id, area: read.area, title: name)
        try Story(id: id, title: name, places: [place]).checkLimits(namingPlaces: false)
    }

    var json: JSONValue { place.json }

    func touches(_ other: Area) -> Bool {
        guard place.area.edgeDistance(from: other.bounds.center) <= other.bounds.radiusMeters else { return false }
        if other.polygons.isEmpty { return true }
        if place.area.polygons.isEmpty {
            return other.edgeDistance(from: place.area.bounds.center) <= place.area.bounds.radiusMeters
        }
        return Self.edge(of: other, enters: place.area)
            || place.area.polygons.contains { other.contains($0.outline[0]) }
    }

    /// Walks along the rings in steps as long as the distance that is left, and a metre at least.
    private static func edge(of shape: Area, enters area: Area) -> Bool {
        shape.polygons.flatMap { [$0.outline] + $0.holes }.contains { ring in
            zip(ring, ring.dropFirst() + ring.prefix(1)).contains { start, end in
                var meters = 0.0
                while meters <= start.distance(to: end) {
                    let gap = area.edgeDistance(from: start.moved(meters: meters, bearing: start.bearing(to: end)))
                    if gap <= 0 { return true }
                    meters += max(gap, 1)
                }
                return false
            }
        }
    }
}

extension Connection {
    func areas() throws -> [NoAlertArea] {
        try rows("SELECT id, document FROM no_alert_areas ORDER BY id") {
            try NoAlertArea(JSONFields(JSONValue(parsing: $0.text(1), file: "a stored area")), id: $0.text(0))
        }
    }
}

extension Edit {
    /// Nil removes the area.
    func setArea(_ id: String, to area: NoAlertArea?) throws {
        let old = try areas.first { $0.place.id == id }
        guard old?.place != area?.place else { return }
        guard try old != nil || areas.count < 1000 else { throw FieldError("the limit is 1000 areas") }
        _ = try revision()
        try connection.execute("DELETE FROM no_alert_areas WHERE id = ?", id)
        if let area { try connection.execute("INSERT INTO no_alert_areas VALUES (?, ?)", id, area.json.line) }
        knownAreas = try areas.filter { $0.place.id != id } + [area].compactMap { $0 }
        for changed in [old, area].compactMap({ $0 }) { try relist(round: changed.place.area) }
    }
}
