import Foundation
import HereaboutsGazetteer
import HereaboutsImport
import HereaboutsMaps

/// Finds addresses on the site's own map, so that none leaves the server.
struct LocalMapGeocoder: Geocoder {
    let map: LoadedMap
    /// The answers to one batch are stored in one transaction, which keeps other writers waiting.
    let batchSize = 200

    func pauseSeconds(isRoutine: Bool) -> TimeInterval { 0 }

    /// A sure match is given alone, so that it places its row. The others are only candidates for a person.
    func lookUp(_ addresses: [Address]) throws(GeocoderError) -> [GeocoderAnswer?] {
        try addresses.map { address throws(GeocoderError) in
            let candidates = try search(address).candidates
            let isSure = candidates.first?.fit == .exact
            return GeocoderAnswer(candidates: isSure ? Array(candidates.prefix(1)) : candidates)
        }
    }

    func search(_ address: Address) throws(GeocoderError) -> GeocoderAnswer {
        guard let matches = try? map.gazetteer().geocode(address.singleLine) else {
            throw GeocoderError(cause: "the local map cannot be read. Import it again")
        }
        return GeocoderAnswer(candidates: matches.prefix(AddressCandidate.mostPerAnswer).map(AddressCandidate.init))
    }
}

extension AddressCandidate {
    init(_ match: PlaceMatch) {
        let isTooWide = match.kind == .street || match.kind == .locality
        let fitOfSmallPlace: Fit = match.isSure ? .exact : .loose
        self.init(
            point: match.circle.center, label: String(match.name.prefix(Self.longestLabel)),
            fit: isTooWide ? .coarse : fitOfSmallPlace)
    }
}
