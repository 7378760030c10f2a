import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsText

extension Story {
    /// These keep any one place well under a page of a tile, and one story from filling the map.
    static let mostPlaces = 5000
    static let mostCategories = 30
    static let mostVertices = 4000
    static let largestRadiusMeters = 50_000.0

    /// Throws unless the server can hold the story.
    ///
    /// - Parameter namingPlaces: Whether an error says which place it is about.
    package func checkLimits(namingPlaces: Bool = true) throws(FieldError) {
        try Self.check(id: id)
        try Self.check(title, "title", upTo: 300)
        guard !title.trimmed.isEmpty else { throw FieldError("the title is blank", field: "title") }
        try Self.check(blurb, "blurb", upTo: 4000)
        try Self.check(link?.absoluteString, "link", upTo: 2000)
        try Self.check(image?.absoluteString, "image", upTo: 2000)
        try Self.check(publisher, "publisher", upTo: 200)
        try Self.check(city, "city", upTo: 200)
        try checkDealLimits()
        try Self.check(categories.count, "categories", upTo: Self.mostCategories)
        for category in categories { try Self.check(category, "categories", upTo: 100) }
        try Self.check(schedule.hours.count, "hours", upTo: 30)
        try Self.check(places.count, "places", upTo: Self.mostPlaces)
        guard priority.magnitude <= 1_000_000 else {
            throw FieldError("priority must be from -1000000 to 1000000", field: "priority")
        }
        // Times are stored to the millisecond.
        if let start = schedule.start, let end = schedule.end, end <= start || end.iso8601 == start.iso8601 {
            throw FieldError("end is not after start", field: "end")
        }
        var ids: Set<String> = []
        for (number, place) in places.enumerated() {
            do throws(FieldError) {
                guard ids.insert(place.id).inserted else {
                    throw FieldError("two places have the id \(place.id.quoted)", field: "id")
                }
                try Self.check(place)
            } catch {
                throw namingPlaces ? error.inside("places[\(number)]") : error
            }
        }
    }

    private static func check(_ place: Place) throws(FieldError) {
        try check(id: place.id, upTo: 210)
        try check(place.title, "title", upTo: 300)
        try check(place.blurb, "blurb", upTo: 4000)
        try check(place.image?.absoluteString, "image", upTo: 2000)
        let vertices = place.area.polygons.reduce(0) { $0 + $1.holes.reduce($1.outline.count) { $0 + $1.count } }
        guard vertices <= mostVertices else {
            throw FieldError(
                "the polygons have \(vertices) points, and the limit is \(mostVertices). Simplify them",
                field: "polygons")
        }
        guard (0.001...largestRadiusMeters).contains(place.area.bounds.radiusMeters) else {
            throw FieldError(
                "a place must fit in a circle of 50 km radius", field: vertices > 0 ? "polygons" : "radius")
        }
    }

    /// "." and ".." could not be part of an address.
    private static func check(id: String, upTo limit: Int = 200) throws(FieldError) {
        try check(id, "id", upTo: limit)
        // Swift takes two spellings of an accent for one id, and SQL for two.
        guard id.utf8.allSatisfy({ $0 < 128 }) || id.utf8.elementsEqual(id.precomposedStringWithCanonicalMapping.utf8)
        else {
            throw FieldError("an id's accents must be composed (Unicode NFC)", field: "id")
        }
        guard !["", ".", ".."].contains(id), id.utf8.allSatisfy({ $0 >= 32 }) else {
            throw FieldError("\(id.quoted) cannot be an id", field: "id")
        }
    }

    private static func check(_ text: String?, _ field: String, upTo limit: Int) throws(FieldError) {
        guard let text else { return }
        guard text.utf8.count <= limit || text.unicodeScalars.count <= limit else {
            throw FieldError("\(field) is longer than \(limit) characters", field: field)
        }
        // PostgreSQL cannot store one.
        guard strlen(text) == text.utf8.count else { throw FieldError("\(field) holds a null character", field: field) }
    }

    private static func check(_ count: Int, _ field: String, upTo limit: Int) throws(FieldError) {
        guard count <= limit else {
            throw FieldError("there are \(count) \(field), and the limit is \(limit)", field: field)
        }
    }
}
