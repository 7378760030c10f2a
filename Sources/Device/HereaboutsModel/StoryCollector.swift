import Foundation
import HereaboutsGeo

/// A column of a places file, or a property of a GeoJSON feature.
package enum PlaceField: String, CaseIterable, Sendable {
    case id, story, title, blurb, link, image, publisher, categories, priority, published, start, end, hours
    case timeZone = "time_zone"
    case radius, dwell, radiusKilometers, radiusFeet, radiusMiles

    /// The names that it goes by, best first, in the form of `String.fieldName`.
    package var names: [String] {
        switch self {
        case .id: ["id", "placeid", "identifier", "uid", "businessid"]
        case .story: ["story", "storyid"]
        case .title: ["title", "headline", "name", "placename"]
        case .blurb: ["blurb", "description", "summary"]
        case .link: ["link", "url"]
        case .image: ["image", "imageurl"]
        case .publisher: ["publisher"]
        case .categories: ["categories", "category", "topics", "tags"]
        case .priority: ["priority"]
        case .published: ["published", "publishedat"]
        case .start: ["start", "starts", "startsat"]
        case .end: ["end", "ends", "endsat", "expires", "expiresat"]
        case .hours: ["hours"]
        case .timeZone: ["timezone"]
        case .radius: ["radius", "radiusm", "radiusmeters", "radiusmetres"]
        case .radiusKilometers: ["radiuskm", "radiuskilometers", "radiuskilometres"]
        case .radiusFeet: ["radiusft", "radiusfeet"]
        case .radiusMiles: ["radiusmi", "radiusmiles"]
        case .dwell: ["dwell", "dwells", "dwellseconds"]
        }
    }

    package static let dates: [PlaceField] = [.published, .start, .end]
}

extension String {
    /// A column's or property's name with only its letters and digits, in lower case.
    package var fieldName: String { lowercased().filter { $0.isLetter || $0.isNumber } }
}

/// Gathers the rows of a places file into stories. Rows that name one `story` become the places of that story.
package struct StoryCollector {
    /// The cells of one row that are not blank.
    package typealias Fields = [PlaceField: String]

    package private(set) var list = PlaceList()
    private let isImport: Bool
    private let check: (Story) throws -> Void
    /// Stories whose first row was rejected, with that row.
    private var spoiled: [String: Int] = [:]
    private var positions: [String: Int] = [:]
    private var rowsByPlaceID: [String: Int] = [:]
    private let timestamps: TimestampParser

    /// - Parameters:
    ///   - isImport: Lists a bad row and goes on, and gives a row with no id one that will last.
    ///   - check: Sees each row as a story of one place, and may refuse it.
    package init(timestamps: TimestampParser, isImport: Bool, check: @escaping (Story) throws -> Void) {
        (self.timestamps, self.isImport, self.check) = (timestamps, isImport, check)
    }

    /// Throws the error, unless this is an import.
    ///
    /// A story's first row holds its schedule, so without that row the others must not go live.
    package mutating func reject(_ error: InputError, _ fields: Fields) throws(InputError) {
        guard isImport else { throw error }
        if let id = fields[.story] ?? fields[.id], positions[id] == nil { spoiled[id] = spoiled[id] ?? error.row }
        list.warnings.append(error)
    }

    package mutating func warn(_ warnings: [InputError]) { list.warnings += warnings }

    /// In a database, an id made from the row's number would clash with the next file's, so it is made from its content.
    func id(of area: Area, _ fields: Fields, or positional: String) -> String {
        if let id = fields[.id] { return id }
        guard isImport else { return positional }
        let center = area.bounds.center
        let content =
            "\(fields[.story] ?? "")|\(fields[.title] ?? "")|\((center.latitude * 1e6).rounded())|\((center.longitude * 1e6).rounded())"
        // FNV-1a, which unlike Hasher is the same in every run.
        return "p-"
            + String(
                content.utf8.reduce(0xCBF2_9CE4_8422_2325 as UInt64) { ($0 ^ UInt64($1)) &* 0x100_0000_01B3 }, radix: 36
            )
    }

    /// A circle of the row's radius, or 100 m.
    package static func circle(at center: Coordinate, _ fields: Fields) throws -> Area {
        var circle = GeoCircle(center: center)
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

    package mutating func add(_ area: Area, _ fields: Fields, defaultID: String, row: Int) throws {
        var place = Place(id: id(of: area, fields, or: defaultID), area: area)
        if let earlier = rowsByPlaceID[place.id] {
            throw FieldError("id \(place.id.quoted) is also on row \(earlier). Give each place its own")
        }
        if let text = fields[.dwell] {
            place.dwell = Duration(checkingSeconds: try Numeral.amount(text, named: "dwell"))
            guard place.dwell != nil else { throw FieldError("dwell \(text.quoted) is not a span of seconds") }
        }
        let story = try story(fields, at: place)
        if let first = spoiled[story.id], fields[.story] != nil {
            throw FieldError("its story starts on row \(first), which was left out")
        }
        if let position = positions[story.id], [.start, .end, .hours].contains(where: { fields[$0] != nil }),
            story.schedule != list.stories[position].schedule
        {
            throw FieldError("its start, end or hours differ from those of its story, on row \(list.rows[position])")
        }
        try check(story)
        rowsByPlaceID[place.id] = row
        guard let position = positions[story.id] else {
            list.rows.append(row)
            positions[story.id] = list.stories.count
            list.stories.append(story)
            return
        }
        if fields[.title] != list.stories[position].title { place.title = fields[.title] }
        if fields[.blurb] != list.stories[position].blurb { place.blurb = fields[.blurb] }
        if story.image != list.stories[position].image { place.image = story.image }
        list.stories[position].places.append(place)
    }

    private func story(_ fields: Fields, at place: Place) throws -> Story {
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

    private func date(_ field: PlaceField, _ fields: Fields, _ zone: TimeZone?) throws -> Date? {
        guard let text = fields[field] else { return nil }
        do {
            let stamp = try timestamps.parse(text)
            // A story that ends on a date is still live on that date.
            return stamp.date(in: zone ?? .gmt) + (field == .end && !stamp.hasTime ? 86_400 : 0)
        } catch {
            throw FieldError("\(field.rawValue) \(error)")
        }
    }

    private func url(_ field: PlaceField, _ fields: Fields) throws -> URL? {
        guard let text = fields[field] else { return nil }
        guard let url = URL(webAddress: text.hasPrefix("www.") ? "https://" + text : text)
        else { throw FieldError("\(field.rawValue) \(text.quoted) is not an http or https address") }
        return url
    }
}
