import Foundation
import HereaboutsGeo
import HereaboutsImport
import HereaboutsSite
import HereaboutsStories
import HereaboutsText

/// Finds what an editor has typed into the search box of a map. It asks the geocoder only about an address that neither
/// a person nor the geocoder has placed before.
package struct AddressSearch: Sendable {
    package struct Result: JSONConvertible {
        let candidates: [AddressCandidate]
        /// The credit that the geocoder's data asks for. Nil if it asks for none, or the text was a position.
        var credit: String?

        package var json: JSONValue { ["candidates": candidates, "credit": credit] }
    }

    /// Longer text is not tried as a position.
    private static let longestPositionBytes = 2000
    /// How long the geocoder is not asked again about a *miss*: an address for which it found nothing.
    private static let missSeconds = Seconds.perDay
    /// Requests to the geocoder are spaced out. If the next may not be made within this time, the editor is told that
    /// it is busy.
    private static let longestWaitForTurnSeconds = 5.0

    private let site: Site
    /// The pace of requests and the recent misses. ``GeocodingJob``, which looks up imported addresses in the
    /// background, shares it, since the geocoder's rate limit is on them both.
    private let state: GeocoderState

    package init(site: Site, state: GeocoderState) {
        self.site = site
        self.state = state
    }

    /// - Parameter text: An address, or a position in any form that an import takes.
    package func search(_ text: String) throws -> Result {
        if let point = Self.position(in: text) {
            return Result(candidates: [AddressCandidate(point: point, label: text)])
        }
        // The initializer takes a whole address apart at its commas. It gives nil if the text has no street, city or
        // postal code.
        guard let address = Address(street: text) else {
            throw FieldError("type an address, or coordinates", field: "query")
        }
        let settings = try site.database.read { try $0.site.settings() }
        // The local map answers at once and may be replaced, so its answers are not remembered.
        let usesCache = settings.geocoder != .map
        var candidates = try rememberedCandidates(for: address, usesCache: usesCache)
        if candidates.isEmpty { candidates = try askGeocoder(about: address, settings, usesCache: usesCache) }
        return Result(candidates: candidates, credit: settings.geocoderCredit)
    }

    private static func position(in text: String) -> Coordinate? {
        guard text.utf8.count <= longestPositionBytes else { return nil }
        // Pasted GeoJSON or well-known text may have several shapes. Only the first is looked at, and it must be a
        // point.
        guard case .point(let point)? = try? Position.shapes(in: text).first, point.isValid else { return nil }
        return point
    }

    /// The positions that are already known for an address. One that a person chose by hand comes first, followed by
    /// the geocoder's cached answers. Different spellings of one address give the same result.
    private func rememberedCandidates(for address: Address, usesCache: Bool) throws -> [AddressCandidate] {
        try site.database.read { connection in
            let cached = usesCache ? try connection.geocodes.answer(about: address.normalizedText) : nil
            var candidates = cached?.candidates ?? []
            if let point = try connection.reviewRows.positionPlacedByHand(for: address.normalizedText) {
                candidates.insert(
                    AddressCandidate(point: point, label: address.singleLine + " (placed by hand)"), at: 0)
            }
            return candidates
        }
    }

    private func askGeocoder(about address: Address, _ settings: SiteSettings, usesCache: Bool) throws
        -> [AddressCandidate]
    {
        guard let geocoder = try settings.chosenGeocoder(maps: site.maps) else { throw IngestError.noGeocoder }
        state.resetIfGeocoderChanged(settings)
        if let missTime = state.timeOfMiss(of: address.normalizedText), site.now().since(missTime) < Self.missSeconds {
            return []
        }
        // The public Nominatim geocoder allows requests from only one machine. If several servers share a database,
        // only the one that holds the geocoding job's lease (the right to run that job) may ask.
        if settings.usesPublicNominatim, try !site.database.holdsLease(on: GeocodingJob.leaseName) {
            throw IngestError.geocoderUsedByAnotherNode
        }
        guard state.waitForTurn(at: geocoder, upToSeconds: Self.longestWaitForTurnSeconds) else {
            throw IngestError.geocoderBusy
        }

        let answer: GeocoderAnswer
        do throws(GeocoderError) {
            // An address that names no town is taken to be in the site's home town.
            answer = try geocoder.search(address.completed(withTown: settings.homeTown))
        } catch {
            // If the geocoder asked to be left alone for a time, both the background job and searches wait that long.
            if let seconds = error.retryAfterSeconds { state.pauseQueue(forSeconds: seconds, after: error) }
            throw IngestError.geocoderFailed(cause: error.cause)
        }
        // An answer has a `doubt` if the address could not be looked up at all. The explanation is written about an
        // imported row ("its address"), so it is reworded for a search.
        if let doubt = answer.doubt {
            throw FieldError(doubt.explanation.replacing("its address", with: "this"), field: "query")
        }

        guard usesCache else { return answer.candidates }
        if answer.candidates.isEmpty {
            state.recordMiss(of: address.normalizedText, at: site.now())
        } else {
            // The editor has their answer whether or not it can be cached.
            try? site.database.write { try $0.geocodes.cache(answer, about: address) }
        }
        return answer.candidates
    }
}
