import Foundation
import HereaboutsImport
import HereaboutsMaps
import HereaboutsStories

/// A service that finds the positions of addresses. ``GeocodingJob`` uses whichever an admin has chosen.
protocol Geocoder {
    /// How many addresses one request may hold.
    var batchSize: Int { get }

    /// The least time from one request to the next.
    ///
    /// - Parameter isRoutine: Whether the work comes from a scheduled import, or has been queued for over a day. A
    ///   service may ask for longer pauses in such work.
    func pauseSeconds(isRoutine: Bool) -> TimeInterval

    /// Makes one request for a batch. The answers are in the order of `addresses`. Nil means that the reply left that
    /// address out. An address that the service could not find has an answer with no candidates.
    func lookUp(_ addresses: [Address]) throws(GeocoderError) -> [GeocoderAnswer?]

    /// Looks up one address for a person who is searching, and so is waiting for the answer.
    func search(_ address: Address) throws(GeocoderError) -> GeocoderAnswer
}

/// Why a geocoder gave no answer. `cause` never quotes a street address, which may be private, so it is safe to show
/// and to log.
struct GeocoderError: Error {
    let cause: String
    /// How long the service asked to be left alone. Nil if it did not ask.
    var retryAfterSeconds: TimeInterval?
    /// Whether the service refused this one request, and may well take another.
    var isBadRequest = false
}

extension SiteSettings {
    /// The geocoder that the `geocoder` setting names. Nil until an admin has chosen a service, or imported a map.
    func chosenGeocoder(maps: MapLibrary) throws -> (any Geocoder)? {
        switch geocoder {
        case .none: nil
        case .map: try maps.current().map { LocalMapGeocoder(map: $0) }
        case .nominatim: NominatimGeocoder(settings: self)
        case .census: CensusGeocoder(settings: self)
        }
    }
}

extension Address {
    /// The address with the site's home town, if it names no town itself.
    ///
    /// - Parameter homeName: Such as "Philadelphia, PA", or empty if the site has none.
    func completed(withTown homeName: String) -> Address {
        // The town is split into its city and state by parsing it as the end of an address, with a made-up street.
        guard !hasTown, !homeName.isEmpty, let home = Address(street: "1 Any St, " + homeName) else { return self }
        var address = self
        address.city = home.city
        if state.isEmpty { address.state = home.state }
        return address
    }
}
