import Foundation
import HereaboutsGazetteer
import HereaboutsGeo
import HereaboutsOSM
import HereaboutsText
import Synchronization

/// The streets and named places of the local map, small enough for a browser to download whole. The browser finds a
/// typed address in it, so the address is sent nowhere.
struct StreetList {
    /// Of a large map, only so many streets and so many places are listed: those nearest to the middle of the site.
    private static let mostEntries = 15_000
    /// A street has a house number about this often. The browser takes the nearest number.
    private static let metersBetweenNumbers = 120.0
    /// An address belongs to a street of its name that is this near.
    private static let farthestHouseMeters = 300.0
    /// Four decimal places of a degree are about 10 m.
    private static let stepsPerDegree = 10_000.0

    let map: LocalMap
    let center: Coordinate

    /// Each entry has a `name` and a position, `at`. A street's `numbers` are each a house number and its position.
    func json() throws -> JSONValue {
        let streets = nearest(try map.streets().filter { !$0.isPath }, by: \.bounds)
        var entries: [JSONValue] = []
        for (name, namesakes) in Dictionary(grouping: streets, by: \.name).sorted(by: { $0.key < $1.key }) {
            let addresses = try map.addresses(onStreetNamed: name)
            for street in namesakes {
                let houses = addresses.filter {
                    street.bounds.edgeDistance(from: $0.coordinate) <= Self.farthestHouseMeters
                }
                entries.append(["name": name, "at": Self.rounded(street.bounds.center), "numbers": Self.sample(houses)])
            }
        }
        for place in nearest(try map.places(), by: \.bounds) {
            entries.append(["name": place.name, "at": Self.rounded(place.bounds.center)])
        }
        return [
            "spellings": JSONValue.object(Gazetteer.usualSpellings.mapValues(JSONValue.string)), "entries": entries,
        ]
    }

    private func nearest<Item>(_ items: [Item], by bounds: (Item) -> GeoCircle) -> [Item] {
        let measured = items.map { (item: $0, meters: bounds($0).edgeDistance(from: center)) }
        return measured.sorted { $0.meters < $1.meters }.prefix(Self.mostEntries).map(\.item)
    }

    private static func sample(_ houses: [MapAddress]) -> [[Double]] {
        let numbered = houses.compactMap { house in
            Int32(house.number.prefix(while: \.isNumber)).map { (number: $0, position: house.coordinate) }
        }
        var kept: [(number: Int32, position: Coordinate)] = []
        for house in numbered.sorted(by: { $0.number < $1.number }) {
            let isNearLast = kept.last.map { $0.position.distance(to: house.position) < metersBetweenNumbers } ?? false
            if !isNearLast { kept.append(house) }
        }
        return kept.map { [Double($0.number)] + rounded($0.position) }
    }

    private static func rounded(_ point: Coordinate) -> [Double] {
        [point.latitude, point.longitude].map { ($0 * stepsPerDegree).rounded() / stepsPerDegree }
    }
}

/// Keeps the ``StreetList`` from one edit to the next, since it takes seconds to make and changes only with the map.
final class StreetListCache: Sendable {
    private let latest = Mutex<(mapID: String, document: SiteDocument)?>(nil)

    func document(of list: StreetList) throws -> SiteDocument {
        try latest.withLock { latest in
            if let latest, latest.mapID == list.map.summary.id { return latest.document }
            let document = SiteDocument(try list.json().bytes, mediaType: MediaType.json)
            latest = (list.map.summary.id, document)
            return document
        }
    }
}
