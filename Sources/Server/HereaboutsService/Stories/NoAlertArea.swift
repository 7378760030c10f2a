import Foundation
import HereaboutsEngine
import HereaboutsGeo
import HereaboutsModel
import HereaboutsStore
import HereaboutsText

/// Ground where nothing may alert, such as a school or a shelter. A place that could alert a reader inside it is left
/// out of everything public, so phones never learn of the area.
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

    /// Whether a reader inside this area could be alerted by a place of that shape.
    func silences(_ other: Area) -> Bool {
        let reach = other.alertReachMeters
        guard place.area.edgeDistance(from: other.bounds.center) <= other.bounds.radiusMeters + reach else {
            return false
        }
        if other.polygons.isEmpty { return true }
        if place.area.polygons.isEmpty {
            return other.edgeDistance(from: place.area.bounds.center) <= place.area.bounds.radiusMeters + reach
        }
        return Self.edge(of: other, comesWithin: reach, of: place.area)
            || place.area.polygons.contains { other.contains($0.outline[0]) }
    }

    /// Walks along the rings in steps as long as the distance that is left, and a metre at least.
    private static func edge(of shape: Area, comesWithin reach: Double, of area: Area) -> Bool {
        shape.polygons.flatMap { [$0.outline] + $0.holes }.contains { ring in
            zip(ring, ring.dropFirst() + ring.prefix(1)).contains { start, end in
                var meters = 0.0
                while meters <= start.distance(to: end) {
                    let point = start.moved(meters: meters, bearing: start.bearing(to: end))
                    let gap = area.edgeDistance(from: point) - reach
                    if gap <= 0 { return true }
                    meters += max(gap, 1)
                }
                return false
            }
        }
    }
}

/// A place that will not alert, because of a no-alert area.
struct SilencedPlace: Sendable, JSONConvertible {
    let storyID: String
    let storyTitle: String
    let place: Place
    let areaName: String

    var json: JSONValue {
        ["story": storyID, "place": place.id, "title": place.title ?? storyTitle, "area": areaName]
    }

    var explanation: String {
        "the place \(place.id.quoted) will not alert, since it reaches into the no-alert area \(areaName.quoted)"
    }
}

/// The places that one write leaves silenced, for its answer. Of a great many, it keeps the first few and the count.
struct SilencedPlaces: JSONConvertible {
    private static let mostNamed = 100

    private(set) var count = 0
    private(set) var named: [SilencedPlace] = []

    mutating func add(_ places: [SilencedPlace]) {
        count += places.count
        named += places.prefix(Self.mostNamed - named.count)
    }

    /// The members that an answer gains. There are none if no place is silenced.
    var json: JSONValue { named.isEmpty ? [:] : ["silenced": named, "silenced_count": count] }

    var summary: String? {
        named.isEmpty ? nil : "\(count) \(count == 1 ? "place" : "places") silenced by a no-alert area"
    }
}

extension [NoAlertArea] {
    func silencedPlaces(of story: Story) -> [SilencedPlace] {
        guard !isEmpty else { return [] }
        return story.places.compactMap { place in
            first { $0.silences(place.area) }.map {
                SilencedPlace(storyID: story.id, storyTitle: story.title, place: place, areaName: $0.place.title ?? "")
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
        let areas = try gate.areas
        let old = areas.first { $0.place.id == id }
        guard old?.place != area?.place else { return }
        guard old != nil || areas.count < 1000 else { throw FieldError("the limit is 1000 areas") }
        _ = try revision()
        try connection.execute("DELETE FROM no_alert_areas WHERE id = ?", id)
        if let area { try connection.execute("INSERT INTO no_alert_areas VALUES (?, ?)", id, area.json.line) }
        try replaceGateAreas(with: areas.filter { $0.place.id != id } + [area].compactMap { $0 })
        for changed in [old, area].compactMap({ $0 }) { try relist(round: changed.place.area) }
    }

    /// Lists again the published stories near an area that has come, gone or changed.
    func relist(round area: Area) throws {
        let surroundings = GeoCircle(
            center: area.bounds.center, radiusMeters: area.bounds.radiusMeters + Area.longestAlertReachMeters)
        var filter = StoryFilter()
        filter.require("status = 'published'")
        if let extent = Extent(round: [surroundings]) { filter.require(extent) }
        for record in try connection.stories(filter) { try relist(record) }
    }
}
