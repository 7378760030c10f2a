import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsText

// The wire format of stories, in tiles, the editing API and exports. What has its default value is left out.

extension Story: JSONConvertible {
    package static let members = [
        "id", "title", "blurb", "link", "image", "publisher", "categories", "priority", "published", "start", "end",
        "hours",
        "time_zone", "places", "route", "city",
    ]

    /// Members that it does not know are ignored, so that later releases may add some.
    package init(_ fields: JSONFields) throws(FieldError) {
        let id = try fields.required("id", .string)
        let hours = JSONFields.Kind.text("hours such as Mon-Fri 11:30-14:00") { Hours($0) }
        let schedule = Schedule(
            start: try fields.optional("start", .time), end: try fields.optional("end", .time),
            hours: try fields.optional("hours", .list(of: hours)) ?? [],
            timeZone: try fields.optional(
                "time_zone", .timeZone))
        self.init(
            id: id, title: try fields.required("title", .string), blurb: try fields.optional("blurb", .string) ?? "",
            link: try fields.optional("link", .webAddress), image: try fields.optional("image", .webAddress),
            publisher: try fields.optional("publisher", .string),
            categories: try fields.optional("categories", .list(of: .string)) ?? [],
            priority: try fields.optional("priority", .integer(in: -1_000_000...1_000_000)) ?? 0,
            published: try fields.optional("published", .time), schedule: schedule,
            places: try fields.each("places") { number, place throws(FieldError) in
                try Place(place, defaultID: number == 0 ? id : "\(id)#\(number + 1)")
            })
        // A route from a later release is still a deal, and needs consent.
        if let route = try fields.optional("route", .string) { kind = .deal(DealRoute(rawValue: route) ?? .freshFix) }
        if try fields.optional("shop", .bool) == true { kind = .shop }
        city = try fields.optional("city", .string)
    }

    /// Everything but the places.
    package var head: JSONValue {
        [
            "id": id, "title": title, "blurb": blurb.isEmpty ? nil : blurb, "link": link?.absoluteString,
            "image": image?.absoluteString,
            "publisher": publisher, "categories": categories.isEmpty ? nil : categories,
            "priority": priority == 0 ? nil : priority,
            "published": published, "start": schedule.start, "end": schedule.end,
            "hours": schedule.hours.isEmpty ? nil : schedule.hours.map(\.description),
            "time_zone": schedule.timeZone?.identifier, "route": kind.route?.rawValue, "city": city,
            "shop": kind == .shop ? true : nil,
        ]
    }

    package var json: JSONValue { head + ["places": places] }
}

extension Place: JSONConvertible {
    package static let members = ["id", "lat", "lon", "radius", "polygons", "title", "blurb", "image", "dwell"]

    package init(_ fields: JSONFields, defaultID: String) throws(FieldError) {
        let polygons = JSONFields.Kind<Area>("the coordinates of a GeoJSON MultiPolygon") { value throws(FieldError) in
            do {
                return try GeoJSON.multipolygon(value)
            } catch {
                throw FieldError("\"polygons\": \(error)", field: "polygons")
            }
        }
        var area = try fields.optional("polygons", polygons)
        if area == nil {
            let center = try fields.coordinate()
            let radius = try fields.optional("radius", .number(in: 0.001...GeoCircle.largestRadiusMeters))
            area = Area(GeoCircle(center: center, radiusMeters: radius ?? 100))
        }
        guard let area else { throw FieldError("a place needs lat and lon, or polygons") }
        self.init(
            id: try fields.optional("id", .string) ?? defaultID, area: area,
            title: try fields.optional("title", .string),
            blurb: try fields.optional("blurb", .string), image: try fields.optional("image", .webAddress),
            dwell: try fields.optional("dwell", .seconds))
    }

    /// A polygon also gives the circle round it, for readers that know only circles.
    package var json: JSONValue {
        [
            "lat": area.bounds.center.latitude, "lon": area.bounds.center.longitude, "radius": area.bounds.radiusMeters,
            "id": id, "polygons": area.polygons.isEmpty ? nil : GeoJSON.coordinates(of: area), "title": title,
            "blurb": blurb,
            "image": image?.absoluteString, "dwell": dwell?.seconds,
        ]
    }

    package var circleJSON: JSONValue {
        ["lat": area.bounds.center.latitude, "lon": area.bounds.center.longitude, "radius": area.bounds.radiusMeters]
    }
}

extension JSONFields.Kind<URL> {
    fileprivate static var webAddress: Self { .text("an http or https address", URL.init(webAddress:)) }
}
