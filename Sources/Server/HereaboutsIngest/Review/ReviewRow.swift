import HereaboutsGeo
import HereaboutsImport
import HereaboutsModel
import HereaboutsText
import HereaboutsWire

/// An imported row whose place waits for the geocoder or for a person. It is kept once a person has settled it, so that
/// the next import of the row does not ask again.
struct ReviewRow {
    enum State: String {
        /// Nobody has settled the row yet.
        case open
        /// An editor has chosen to leave the row out.
        case dismissed
        /// Placed by hand. The position also serves every other row that has the same address.
        case placed = "fixed"
        /// Placed by hand, for this story alone.
        case placedAlone = "fixed_alone"
    }

    /// If a person places a polygon within this distance of its own centre, they are confirming it, and it keeps its
    /// shape. Placed anywhere else, it becomes a circle.
    private static let unmovedMeters = 1.0
    /// The member of `placeJSON` that holds ``placeIndex``.
    private static let indexKey = "index"

    let storyID: String
    let placeID: String
    var state: State
    /// Why the place is not on the map yet, such as an address that was not found.
    var doubt: Doubt
    /// What rows that are settled together have in common, which is their normalised address. A row with no address to
    /// share has its story's and place's ids here, and so is settled alone.
    let subject: String
    /// The address as the file gave it, or the link to a map that stood in its place. It may be empty.
    let address: String
    /// The place's JSON, for its text and its size. Its centre is doubtful or only a placeholder, until ``place(at:)``
    /// replaces it. It may have one more member, for ``placeIndex``.
    let placeJSON: String
    /// The doubtful position that the file gave. Nil if it gave none.
    let givenPosition: Coordinate?
    /// Where a person put the place. Nil if nobody has.
    var positionPlacedByHand: Coordinate?
    /// The imported file that the row is in.
    let file: String
    /// The row's number in that file, as messages give it.
    let rowNumber: Int
    /// Whether its story is to be published once it has a place.
    let publishesWhenPlaced: Bool

    /// Whether the place is the one that came with the story's own text, and so has the story's id. Other places come
    /// from further rows, or from a separate spreadsheet.
    var isStorysOwnPlace: Bool { placeID == storyID }

    /// Whether the row stands for a story that came with no location, whose words may name its place.
    var isPost: Bool { doubt == .blank && isStorysOwnPlace }

    /// How many of its story's places came before this one in the file. Nil if that was not recorded.
    var placeIndex: Int? { placeMembers[Self.indexKey]?.text.flatMap { Int($0) } }

    private var placeMembers: [String: JSONValue] {
        guard case .object(let members)? = try? JSONValue(parsing: placeJSON, file: "a stored place") else {
            return [:]
        }
        return members
    }

    /// The subject of a row that is settled alone.
    static func subject(ofPlace placeID: String, ofStory storyID: String) -> String { "\(storyID)\n\(placeID)" }

    /// Why the row needs a person, for the import's report.
    var explanation: String {
        // The position of a link with no pin is only the middle of the map's view, so the link itself is shown.
        if doubt == .noPin { return "\(doubt.explanation): \(address.quoted)" }
        // The doubt `zero` is a position of 0, 0, which is not worth quoting.
        guard let givenPosition, doubt != .zero else {
            return address.isEmpty ? doubt.explanation : "\(doubt.explanation): \(address.quoted)"
        }
        let explanation = "\(doubt.explanation): \(givenPosition.latitudeLongitudeText)"
        return doubt == .swapped
            ? "\(explanation). Did you mean \(givenPosition.swapped.latitudeLongitudeText)?" : explanation
    }

    /// Whether another row says the same of where the place is.
    func givesSamePlace(as other: ReviewRow) -> Bool {
        guard subject == other.subject, givenPosition == other.givenPosition else { return false }
        if placeJSON == other.placeJSON { return true }
        // A row that has only moved up or down its file gives the same place.
        return placeMembers.filter { $0.key != Self.indexKey } == other.placeMembers.filter { $0.key != Self.indexKey }
    }

    /// The row's place, at a position that has been found for it.
    func place(at point: Coordinate) throws -> Place {
        let json = try JSONValue(parsing: placeJSON, file: "a stored place")
        var place = try Place(JSONFields(json), defaultID: placeID)
        if place.area.polygons.isEmpty || place.area.bounds.center.distance(to: point) > Self.unmovedMeters {
            place.area = Area(GeoCircle(center: point, radiusMeters: place.area.bounds.radiusMeters))
        }
        return place
    }
}

extension ReviewRow {
    /// Makes an open row for a place that an import could not put on the map.
    init(_ pending: ImportedStory.PendingPlace, at placeIndex: Int?, ofStory storyID: String, publishesWhenPlaced: Bool)
    {
        // Rows are settled together only if their address names a street, or has yet to be looked up (the doubt
        // `waiting`). Rows with their own coordinates are not all in one place just because they name one town.
        let isAboutAddress = pending.doubt == .waiting || pending.address?.street.isEmpty == false
        let sharedSubject = isAboutAddress ? pending.address?.normalizedText : nil
        let addressText = pending.address?.singleLine
        let placeJSON = pending.place.json + [Self.indexKey: placeIndex]
        self.init(
            storyID: storyID, placeID: pending.place.id, state: .open, doubt: pending.doubt,
            subject: sharedSubject ?? Self.subject(ofPlace: pending.place.id, ofStory: storyID),
            address: pending.mapLink ?? addressText ?? "", placeJSON: placeJSON.serialized,
            givenPosition: pending.givenPosition, positionPlacedByHand: nil, file: pending.file,
            rowNumber: pending.rowNumber,
            publishesWhenPlaced: publishesWhenPlaced)
    }
}

extension [ReviewRow] {
    /// The rows by the ids of their places. They must all be of one story, since two stories may use one id for a
    /// place.
    var byPlaceID: [String: ReviewRow] { Dictionary(map { ($0.placeID, $0) }) { _, last in last } }
}

extension Coordinate {
    /// The latitude and longitude as a person would type them, such as "39.95, -75.16".
    var latitudeLongitudeText: String { "\(latitude.json.serialized), \(longitude.json.serialized)" }
}
