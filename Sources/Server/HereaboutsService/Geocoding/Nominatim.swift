import Foundation
import HereaboutsGeo
import HereaboutsImport
import HereaboutsText

/// Nominatim's search API, one address at a time.
struct Nominatim: Geocoder {
    /// The licence of OpenStreetMap's data asks for it wherever a result is used.
    static let credit = "Addresses © OpenStreetMap contributors"
    static let publicHost = "nominatim.openstreetmap.org"

    let settings: SiteSettings
    let batchSize = 1

    /// The public server's policy: one request a second, and four a minute for scripts that are regular or long.
    func pause(isRoutine: Bool) -> TimeInterval {
        max(1 / settings.geocoderPerSecond, !settings.usesPublicNominatim ? 0 : isRoutine ? 15 : 1)
    }

    func look(up addresses: [Address]) throws(GeocoderError) -> [Lookup?] { try addresses.map(search) }

    func search(_ address: Address) throws(GeocoderError) -> Lookup {
        guard !address.isCorner else { return Lookup(doubt: .corner) }
        let box = settings.home.flatMap { Extent(round: [$0]) }.map {
            "\($0.west),\(max($0.south, -90)),\($0.east),\(min($0.north, 90))"
        }
        let query = [
            ("q", address.line), ("format", "jsonv2"), ("limit", "5"), ("addressdetails", "1"), ("viewbox", box),
            ("email", settings.geocoderContact.isEmpty ? nil : settings.geocoderContact),
        ]
        guard let results = try settings.askGeocoder("search", query, else: "https://" + Self.publicHost).json?.elements
        else {
            throw GeocoderError(cause: "its answer is not Nominatim's")
        }
        return Lookup(
            candidates: results.prefix(5).map { result in
                let number = { (name: String) in result[name]?.text.flatMap(Numeral.parse) ?? .nan }
                // Ranks up to 25 are towns and districts, and 26 and 27 streets. A park or a square may have any.
                let isSpot =
                    number("place_rank") >= 28
                    || address.houseNumbers.isEmpty && ["park", "garden", "square"].contains(result["type"]?.text)
                return Candidate(
                    point: Coordinate(latitude: number("lat"), longitude: number("lon")),
                    label: String((result["display_name"]?.text ?? "").printable.prefix(300)),
                    fit: !isSpot ? .coarse : Self.agrees(result, with: address) ? .exact : .loose)
            })
    }

    /// Nominatim answers a house or a corner that it does not know with anything else in the street, such as a bus stop.
    private static func agrees(_ result: JSONValue, with address: Address) -> Bool {
        let label = result["display_name"]?.text ?? ""
        let wanted = address.houseNumbers
        guard !wanted.isEmpty else {
            let sides = address.sides
            return sides.count != 2 || sides.allSatisfy { Address.haveNameInCommon($0, label) }
        }
        // A compatible server may give no parts. Then the name of a place of some kind must have the number in it.
        guard let parts = result["address"] else {
            let isOfAKind = (result["category"] ?? result["class"] ?? result["type"]) != nil
            return !isOfAKind || result["type"]?.text == "house" || !numbers(in: label).isDisjoint(with: wanted)
        }
        // The number may be part of a name, as in "Pier 70".
        if wanted.isSubset(of: numbers(in: result["name"]?.text ?? "")) { return true }
        // Either may be a range or a list, as "100-102" is.
        let found = numbers(in: parts["house_number"]?.text ?? "")
        let hasNumber = !found.isEmpty && (found.isSubset(of: wanted) || wanted.isSubset(of: found))
        let hasStreet = parts["road"]?.text.map { Address.haveNameInCommon($0, address.street) } ?? true
        return hasNumber && hasStreet
    }

    private static func numbers(in text: String) -> Set<Substring> { Set(text.split { !$0.isNumber }) }
}
