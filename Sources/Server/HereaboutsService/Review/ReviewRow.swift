import Foundation
import HereaboutsGeo
import HereaboutsImport
import HereaboutsModel
import HereaboutsStore
import HereaboutsText

/// An imported row whose place waits for the geocoder or for a person.
struct ReviewRow {
    enum State: String {
        case open, dismissed
        /// Placed by hand, for every row with its address.
        case fixed
        case fixedAlone = "fixed_alone"
    }

    static let columns =
        "story_id, place_id, state, doubt, subject, address, place, lat, lon, placed_lat, placed_lon, file, line, publishes"
    /// For a FROM clause. A row that said nothing needs nobody once its story has a place from elsewhere.
    static let open = """
        review_rows WHERE state = 'open' AND EXISTS (
            SELECT 1 FROM stories WHERE id = story_id AND status <> 'withdrawn' AND (doubt <> 'blank' OR place_id <> id OR pins = ''))
        """

    let storyID: String
    let placeID: String
    var state = State.open
    var doubt: Doubt
    let subject: String
    /// Or the link to a map that stood in its place.
    let address: String
    /// The place as JSON. Its centre means nothing.
    let place: String
    let given: Coordinate?
    var fix: Coordinate?
    let file: String
    let line: Int
    /// Whether its story is to be published once it has a place.
    var publishes: Bool

    init(_ pending: ImportedStory.Pending, of storyID: String, publishes: Bool) {
        (self.storyID, placeID, doubt, place) = (storyID, pending.place.id, pending.doubt, pending.place.json.line)
        (address, given, file, line, self.publishes) = (
            pending.mapLink ?? pending.address?.line ?? "", pending.given, pending.file, pending.row, publishes
        )
        // Rows with their own coordinates are not all in one place just because they name one town.
        let isShared = pending.doubt == .waiting || pending.address?.street.isEmpty == false
        subject = (isShared ? pending.address?.key : nil) ?? "\(storyID)\n\(placeID)"
    }

    init(_ row: Row) {
        (storyID, placeID, state, doubt) = (
            row.text(0), row.text(1), State(rawValue: row.text(2)) ?? .open, Doubt(rawValue: row.text(3)) ?? .blank
        )
        (subject, address, place, given, fix) = (
            row.text(4), row.text(5), row.text(6), row.coordinate(7), row.coordinate(9)
        )
        (file, line, publishes) = (row.text(11), row.int(12), row.int(13) != 0)
    }

    /// Whether another row says the same of where it is.
    func saysSame(as other: ReviewRow) -> Bool { (subject, place, given) == (other.subject, other.place, other.given) }

    /// A polygon keeps its shape if it is confirmed where it is.
    func place(at point: Coordinate) throws -> Place {
        var place = try Place(JSONFields(JSONValue(parsing: place, file: "a stored place")), defaultID: placeID)
        if place.area.polygons.isEmpty || place.area.bounds.center.distance(to: point) > 1 {
            place.area = Area(GeoCircle(center: point, radiusMeters: place.area.bounds.radiusMeters))
        }
        return place
    }
}

extension Row {
    /// From this column and the next.
    func coordinate(_ column: Int32) -> Coordinate? {
        double(column).flatMap { latitude in double(column + 1).map { Coordinate(latitude: latitude, longitude: $0) } }
    }
}

extension Connection {
    func reviewRows(ofStory id: String) throws -> [ReviewRow] {
        try rows("SELECT \(ReviewRow.columns) FROM review_rows WHERE story_id = ?", [id], as: ReviewRow.init)
    }

    func openRows(about subject: String, limit: Int = 1 << 30) throws -> [ReviewRow] {
        try rows(
            "SELECT \(ReviewRow.columns) FROM \(ReviewRow.open) AND subject = ? ORDER BY file, line LIMIT ?",
            [subject, limit], as: ReviewRow.init)
    }

    /// Where a person last put this address.
    func fix(for subject: String) throws -> Coordinate? {
        try rows(
            "SELECT placed_lat, placed_lon FROM review_rows WHERE subject = ? AND state = 'fixed' ORDER BY batch DESC LIMIT 1",
            [subject]
        ) {
            $0.coordinate(0)
        }.first ?? nil
    }
}
