import Foundation
import HereaboutsFormats
import HereaboutsGeo
import HereaboutsImport
import HereaboutsStore
import HereaboutsText

/// The US Census Bureau's geocoder, which knows street addresses and intersections, and no names of places.
struct Census: Geocoder {
    private static let base = "https://geocoding.geo.census.gov/geocoder"
    private static let benchmark = "Public_AR_Current"

    let settings: SiteSettings
    /// It takes 10,000, and many minutes over them. A smaller batch shows progress, and loses less at a restart.
    let batchSize = 1000

    func pause(isRoutine: Bool) -> TimeInterval { 1 / settings.geocoderPerSecond }

    func look(up addresses: [Address]) throws(GeocoderError) -> [Lookup?] {
        // There is no header, and every row has exactly these five cells.
        let rows = addresses.enumerated().map { number, address in
            ["\(number)", address.street, address.city, address.state, address.zipCode].map {
                String($0.map { ",\"".contains($0) ? " " : $0 })
            }.joined(separator: ",")
        }
        let boundary = Sodium.randomToken(bytes: 16)
        let form = [
            "--\(boundary)", #"Content-Disposition: form-data; name="benchmark""#, "", Self.benchmark, "--\(boundary)",
            #"Content-Disposition: form-data; name="addressFile"; filename="addresses.csv""#, "Content-Type: text/csv",
            "",
            rows.joined(separator: "\n") + "\n", "--\(boundary)--", "",
        ]
        let answer = try settings.askGeocoder(
            "locations/addressbatch", [], else: Self.base,
            posting: ("multipart/form-data; boundary=\(boundary)", Data(form.joined(separator: "\r\n").utf8)))
        // Rows come back in any order: id, input, Match, Tie or No_Match, Exact or Non_Exact, the address, "lon,lat".
        var lookups = [Lookup?](repeating: nil, count: addresses.count)
        guard let file = try? TextFile(name: "", data: answer) else {
            throw GeocoderError(cause: "its answer is not the Census geocoder's")
        }
        var reader = RowReader(bytes: Array(file.text.utf8), separator: UInt8(ascii: ","), file: file)
        while let row = try? reader.next() {
            guard let number = row[0].flatMap({ Int($0) }), addresses.indices.contains(number),
                ["Match", "Tie", "No_Match"].contains(row[2])
            else { continue }
            let degrees = row[5]?.split(separator: ",").compactMap { Numeral.parse(String($0)) } ?? []
            let match =
                degrees.count == 2
                ? [candidate(row[4] ?? "", degrees[0], degrees[1], for: addresses[number], isExact: row[3] == "Exact")]
                : []
            // A match with no position is a row that was cut short.
            if row[2] == "Match", match.isEmpty { continue }
            // A row that comes twice keeps both answers, so that an editor sees it if they differ.
            let earlier = lookups[number] ?? Lookup()
            lookups[number] = Lookup(candidates: earlier.candidates + match, isTie: earlier.isTie || row[2] == "Tie")
        }
        // An error page has the status 200 too, and must not be cached as a thousand misses.
        guard lookups.contains(where: { $0 != nil }) else {
            throw GeocoderError(cause: "its answer is cut short, or is not the Census geocoder's")
        }
        return lookups
    }

    func search(_ address: Address) throws(GeocoderError) -> Lookup {
        let query = [("address", address.line), ("benchmark", Self.benchmark), ("format", "json")]
        guard
            let matches = try settings.askGeocoder("locations/onelineaddress", query, else: Self.base).json?["result"]?[
                "addressMatches"]?.elements
        else {
            throw GeocoderError(cause: "its answer is not the Census geocoder's")
        }
        return Lookup(
            candidates: matches.prefix(5).map { match in
                let degrees = ["x", "y"].map { match["coordinates"]?[$0]?.text.flatMap(Numeral.parse) ?? .nan }
                return candidate(
                    match["matchedAddress"]?.text ?? "", degrees[0], degrees[1], for: address, isExact: false)
            })
    }

    /// A match that is not exact is trusted only if it has every word of the street, and the same town or ZIP code.
    private func candidate(
        _ label: String, _ longitude: Double, _ latitude: Double, for address: Address, isExact: Bool
    ) -> Candidate {
        let words = { (text: String) in Set(Address(street: text, city: "-")?.key.split(separator: " ") ?? []) }
        let (found, street) = (words(label), words(label.prefix { $0 != "," }.trimmed))
        let sides: Set<Substring> = ["n", "s", "e", "w"]
        let isSameStreet =
            words(address.street).isSubset(of: street) && street.intersection(sides).isSubset(of: words(address.street))
        let isSameTown =
            found.contains(address.zipCode.prefix(5))
            || !address.city.isEmpty && words(address.city).isSubset(of: found)
        return Candidate(
            point: Coordinate(latitude: latitude, longitude: longitude), label: String(label.printable.prefix(300)),
            fit: isExact || isSameStreet && isSameTown ? .exact : .loose)
    }
}
