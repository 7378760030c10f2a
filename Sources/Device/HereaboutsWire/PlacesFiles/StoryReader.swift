import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsText

/// The cells of one row. A blank one is nil.
package protocol PlaceFields {
    subscript(field: PlaceField) -> String? { get }
}

extension [PlaceField: String]: PlaceFields {}

/// Turns the cells of one row into a story and a place.
package struct StoryReader: Sendable {
    private let timestamps: TimestampParser
    private let defaultZone: TimeZone

    /// - Parameter defaultZone: For a time with no offset, in a row that names no zone.
    package init(timestamps: TimestampParser, defaultZone: TimeZone) {
        self.timestamps = timestamps
        self.defaultZone = defaultZone
    }

    /// Whether a cell holds a time whose zone neither it nor its row gives.
    package func lacksZone(_ field: PlaceField, in fields: some PlaceFields) -> Bool {
        guard fields[.timeZone] == nil, let text = fields[field], let stamp = try? timestamps.parse(text) else {
            return false
        }
        return stamp.offset == nil
    }

    /// A circle of the row's radius.
    package static func circle(at center: Coordinate, _ fields: some PlaceFields, orRadius meters: Double = 100) throws
        -> Area
    {
        var circle = GeoCircle(center: center, radiusMeters: meters)
        if let text = fields[.radius] {
            let isKilometers = text.lowercased().hasSuffix("km")
            let number = text.dropLast(isKilometers ? 2 : text.lowercased().hasSuffix("m") ? 1 : 0)
            circle.radiusMeters = try Numeral.amount(String(number), named: "radius") * (isKilometers ? 1000 : 1)
        }
        for (field, meters) in [(PlaceField.radiusKilometers, 1000), (.radiusFeet, 0.3048), (.radiusMiles, 1609.344)] {
            guard fields[.radius] == nil, let text = fields[field] else { continue }
            circle.radiusMeters = try Numeral.amount(text, named: "radius") * meters
        }
        try circle.validate()
        return Area(circle)
    }

    package static func place(_ id: String, _ area: Area, _ fields: some PlaceFields) throws -> Place {
        guard let text = fields[.dwell] else { return Place(id: id, area: area) }
        guard let dwell = Duration(checkingSeconds: try Numeral.amount(text, named: "dwell")) else {
            throw FieldError("dwell \(text.quoted) is not a span of seconds")
        }
        return Place(id: id, area: area, dwell: dwell)
    }

    package func story(_ fields: some PlaceFields, at place: Place) throws -> Story {
        let zone = try fields[.timeZone].map { name in
            guard let zone = TimeZone(identifier: name) else {
                throw FieldError("time_zone \(name.quoted) is not a zone such as America/New_York")
            }
            return zone
        }
        let hours = try (fields[.hours]?.split(separator: ";") ?? []).map { text in
            guard let hours = Hours(String(text)) else {
                throw FieldError("hours \(text.quoted) should be like \"Mon-Fri 11:30-14:00; Sat 12:00-15:00\"")
            }
            return hours
        }
        let schedule = Schedule(
            start: try date(.start, fields, zone), end: try date(.end, fields, zone), hours: hours, timeZone: zone)
        if let start = schedule.start, let end = schedule.end, end <= start {
            throw FieldError("end is not after start")
        }
        let priority = try fields[.priority].map { text in
            guard let priority = Int(exactly: try Numeral.amount(text, named: "priority")) else {
                throw FieldError("priority \(text.quoted) is not a whole number")
            }
            return priority
        }
        let categories = fields[.categories]?.split { $0 == ";" || $0 == "," || $0 == "|" }.map(\.trimmed) ?? []
        return Story(
            id: fields[.story] ?? place.id, title: fields[.title] ?? place.id, blurb: fields[.blurb] ?? "",
            link: try url(.link, fields), image: try url(.image, fields), publisher: fields[.publisher],
            categories: categories.filter { !$0.isEmpty }, priority: priority ?? 0,
            published: try date(.published, fields, zone), schedule: schedule, places: [place])
    }

    private func date(_ field: PlaceField, _ fields: some PlaceFields, _ zone: TimeZone?) throws -> Date? {
        guard let text = fields[field] else { return nil }
        do {
            let stamp = try timestamps.parse(text)
            // A story that ends on a date is still live on that date.
            let isWholeDay = field == .end && !stamp.hasTime
            return (isWholeDay ? stamp.aDayLater : stamp).date(in: zone ?? defaultZone)
        } catch {
            throw FieldError("\(field.name) \(error)")
        }
    }

    private func url(_ field: PlaceField, _ fields: some PlaceFields) throws -> URL? {
        guard let text = fields[field] else { return nil }
        guard let url = URL(webAddress: text.hasPrefix("www.") ? "https://" + text : text)
        else { throw FieldError("\(field.name) \(text.quoted) is not an http or https address") }
        return url
    }
}

extension Story {
    /// Takes the place of a later row, with whatever text of its own that row has.
    ///
    /// - Parameter row: The later row, read as a story of one place.
    package mutating func addPlace(of row: Story, _ fields: some PlaceFields, firstRow: Int) throws(FieldError) {
        guard row.schedule == schedule || [.start, .end, .hours].allSatisfy({ fields[$0] == nil }) else {
            throw FieldError("its start, end or hours differ from those of its story, on row \(firstRow)")
        }
        for var place in row.places {
            if fields[.title] != title { place.title = fields[.title] }
            if fields[.blurb] != blurb { place.blurb = fields[.blurb] }
            if row.image != image { place.image = row.image }
            places.append(place)
        }
    }
}
