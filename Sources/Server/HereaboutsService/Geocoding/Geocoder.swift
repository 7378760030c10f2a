import Foundation
import HereaboutsFetch
import HereaboutsImport
import HereaboutsText

/// A service that finds addresses.
protocol Geocoder {
    /// How many addresses one request may hold.
    var batchSize: Int { get }

    /// The least time after a request. `isRoutine` is for work that is scheduled, or has run for over a day.
    func pause(isRoutine: Bool) -> TimeInterval
    /// One request, with an answer for each address, or nil where none came.
    func look(up addresses: [Address]) throws(GeocoderError) -> [Lookup?]
    /// One request, for someone who is waiting.
    func search(_ address: Address) throws(GeocoderError) -> Lookup
}

/// The service gave no answer. The words never quote an address.
struct GeocoderError: Error {
    let cause: String
    /// How long it asked to be left alone.
    var restSeconds: TimeInterval?
    /// Whether the service refused this one request, and may well take another.
    var isAboutRequest = false
}

extension SiteSettings {
    /// Nil until an admin has chosen one.
    var chosenGeocoder: (any Geocoder)? {
        switch geocoder {
        case .none: nil
        case .nominatim: Nominatim(settings: self)
        case .census: Census(settings: self)
        }
    }

    /// The admin named the server, so it may be a private one.
    func askGeocoder(
        _ path: String, _ query: [(String, String?)], else base: String, posting form: (String, Data)? = nil
    ) throws(GeocoderError) -> Data {
        var parts = URL(string: geocoderURL.isEmpty ? base : geocoderURL).flatMap {
            URLComponents(url: $0.appendingPathComponent(path), resolvingAgainstBaseURL: false)
        }
        let pairs = query.compactMap { name, value in
            value?.addingPercentEncoding(withAllowedCharacters: .unreserved).map { "\(name)=\($0)" }
        }
        let all = [parts?.percentEncodedQuery].compactMap { $0 } + pairs
        parts?.percentEncodedQuery = all.isEmpty ? nil : all.joined(separator: "&")
        guard let url = parts?.url else { throw GeocoderError(cause: "its address is not valid") }
        var fetcher = Fetcher()
        (fetcher.allowsPrivateAddresses, fetcher.seconds, fetcher.largestBytes) = (
            true, form == nil ? 20 : 600, 8 << 20
        )
        fetcher.userAgent += " (\(String(name.unicodeScalars.filter { $0.isASCII && $0 != ")" })))"
        let answer: Fetcher.Answer
        do {
            answer = try fetcher.fetch(url, posting: form, keeping: ["retry-after"])
        } catch {
            throw GeocoderError(cause: error.description)
        }
        guard answer.status == 200 else {
            // Asking again soon after a ban would only lengthen it.
            let usualRests: [Int: TimeInterval] = [403: 3600, 429: 60]
            // A date that has passed, by a clock that differs from ours, is no licence to ask again at once.
            let requestedRest = answer.retryAfter.flatMap { $0 > 0 ? $0 : nil }
            throw GeocoderError(
                cause: "it answered with the status \(answer.status)",
                restSeconds: requestedRest ?? usualRests[answer.status],
                isAboutRequest: [400, 413, 414, 422].contains(answer.status))
        }
        return answer.body
    }
}

extension Data {
    var json: JSONValue? { try? JSONValue(self) }
}
