import Foundation
import HereaboutsGeo
import HereaboutsText

/// Gathers the rows of a places file into stories. Rows that name one `story` become the places of that story.
package struct StoryCollector {
    package typealias Fields = [PlaceField: String]

    package private(set) var list = PlaceList()
    private let isLenient: Bool
    /// Stories whose first row was rejected, with that row.
    private var spoiled: [String: Int] = [:]
    private var positions: [String: Int] = [:]
    private var rowsByPlaceID: [String: Int] = [:]
    private let reader: StoryReader

    /// - Parameter isLenient: Lists a bad row and goes on, and gives a row with no id one that will last.
    package init(timestamps: TimestampParser, zone: TimeZone, isLenient: Bool = false) {
        reader = StoryReader(timestamps: timestamps, defaultZone: zone)
        self.isLenient = isLenient
    }

    /// Throws the error, unless it is lenient.
    ///
    /// A story's first row holds its schedule, so without that row the others must not go live.
    package mutating func reject(_ error: InputError, _ fields: Fields) throws(InputError) {
        guard isLenient else { throw error }
        if let id = fields[.story] ?? fields[.id], positions[id] == nil { spoiled[id] = spoiled[id] ?? error.row }
        list.warnings.append(error)
    }

    package mutating func warn(_ warnings: [InputError]) { list.warnings += warnings }

    /// An id made from the row's number would shift when a row was added, and its story be told again.
    func id(of area: Area, _ fields: Fields, or positional: String) -> String {
        if let id = fields[.id] { return id }
        guard isLenient else { return positional }
        return "\(fields[.story] ?? "")|\(fields[.title] ?? "")|\(area.bounds.center.key)".derivedID
    }

    package mutating func add(_ area: Area, _ fields: Fields, defaultID: String, row: Int) throws {
        let place = try StoryReader.place(id(of: area, fields, or: defaultID), area, fields)
        if let earlier = rowsByPlaceID[place.id] {
            throw FieldError("id \(place.id.quoted) is also on row \(earlier). Give each place its own")
        }
        let story = try reader.story(fields, at: place)
        if let first = spoiled[story.id], fields[.story] != nil {
            throw FieldError("its story starts on row \(first), which was left out")
        }
        if let position = positions[story.id] {
            let firstRow = list.rows[position]
            try list.stories[position].addPlace(of: story, fields, firstRow: firstRow)
        } else {
            list.rows.append(row)
            positions[story.id] = list.stories.count
            list.stories.append(story)
        }
        rowsByPlaceID[place.id] = row
    }
}

extension Coordinate {
    /// The same for two spellings of one position.
    package var key: String { "\((latitude * 1e6).rounded())|\((longitude * 1e6).rounded())" }
}
