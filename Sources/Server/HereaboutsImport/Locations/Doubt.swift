/// Why the place in a row of an imported file cannot go on the map until a person, or the geocoder (a service that
/// finds an address's position), has dealt with it.
///
/// Such rows wait in the review queue. The database stores the raw values, so they must not change. The queue lists its
/// rows in the order of these cases, with the worst first.
package enum Doubt: String, CaseIterable, Sendable {
    /// The geocoder did not find the address.
    case noMatch = "no_match"
    /// The geocoder found the address in more than one place.
    case severalMatches = "several_matches"
    /// The geocoder found only the address's town or street.
    case townCenter = "town_center"
    /// The geocoder gave no answer about the address after several tries, so the server stopped asking.
    case noAnswer = "no_answer"
    /// The address is where two streets cross, which Nominatim, OpenStreetMap's geocoder, cannot look up.
    case corner
    /// The row's link to a map shows an area and no pin.
    case noPin = "no_pin"
    /// The position is far from the other places.
    case far
    /// The position is 0, 0.
    case zero
    /// The row has no coordinates and no address.
    case blank
    /// The latitude and longitude seem to have been written in the wrong order.
    case swapped
    /// The row has an address, which has not been looked up yet.
    case waiting

    /// The doubt as a message about a row, for the editor.
    package var explanation: String {
        switch self {
        case .noMatch: "its address was not found"
        case .severalMatches: "its address could be more than one place"
        case .townCenter: "its address matched only a town or a whole street"
        case .noAnswer: "the geocoder would not answer about its address"
        case .corner:
            "its address is a corner, which Nominatim cannot find. The Census geocoder can, in the United States"
        case .noPin: "its link to a map does not say which spot is meant. Open it to see"
        case .far: "it is far from the rest"
        case .zero: "its position is 0, 0, which usually means that none was given"
        case .blank: "it has no coordinates and no address"
        case .swapped: "its latitude and longitude seem to be swapped"
        case .waiting: "it has an address but no coordinates"
        }
    }
}
