import Foundation
import HereaboutsGeo
import HereaboutsImport
import HereaboutsModel
import HereaboutsStore
import HereaboutsText

/// Somewhere that an address may be.
struct Candidate: Sendable, JSONConvertible {
    enum Fit: String, CaseIterable, Sendable {
        case exact
        /// A building, but perhaps not the one that was meant.
        case loose
        /// A town, a district or a whole street.
        case coarse
    }

    let point: Coordinate
    let label: String
    var fit = Fit.exact

    var json: JSONValue { ["lat": point.latitude, "lon": point.longitude, "label": label, "fit": fit.rawValue] }
}

/// What a geocoder said of one address.
struct Lookup: Sendable, JSONConvertible {
    enum Verdict {
        case found(Coordinate)
        case doubtful(Doubt)
    }

    /// A shop, its building and its door are one place.
    private static let sameSpotMeters = 150.0

    var candidates: [Candidate] = []
    /// The Census says that there are several, and not where.
    var isTie = false

    /// Why there are no candidates, if it is not that the geocoder found none.
    var doubt: Doubt?

    init(candidates: [Candidate] = [], isTie: Bool = false, doubt: Doubt? = nil) {
        self.doubt = doubt
        (self.candidates, self.isTie) = (candidates.filter(\.point.isValid), isTie)
    }

    init(_ fields: JSONFields) throws(FieldError) {
        doubt = try fields.optional("doubt", .choice)
        isTie = try fields.optional("tie", .bool) ?? false
        candidates = try fields.each("candidates") { _, each throws(FieldError) in
            Candidate(
                point: try Place(each, defaultID: "").area.bounds.center, label: try each.required("label", .string),
                fit: try each.required("fit", .choice))
        }
    }

    var json: JSONValue { ["candidates": candidates, "tie": isTie, "doubt": doubt?.rawValue] }

    func verdict(in neighborhood: Neighborhood) -> Verdict {
        if let doubt { return .doubtful(doubt) }
        let near = candidates.filter { neighborhood.holds($0.point) }
        guard let best = near.first else {
            return .doubtful(isTie ? .severalMatches : candidates.isEmpty ? .noMatch : .far)
        }
        guard best.fit != .coarse else { return .doubtful(.townCenter) }
        let hasRival = near.contains { $0.fit != .coarse && $0.point.distance(to: best.point) > Self.sameSpotMeters }
        return hasRival || isTie || best.fit == .loose ? .doubtful(.severalMatches) : .found(best.point)
    }
}

extension Address: JSONConvertible {
    init?(stored text: String) {
        let json = try? JSONValue(parsing: text, file: "")
        self.init(
            street: json?["street"]?.text, city: json?["city"]?.text, state: json?["state"]?.text,
            postalCode: json?["postal_code"]?.text, country: json?["country"]?.text)
    }

    package var json: JSONValue {
        ["street": street, "city": city, "state": state, "postal_code": postalCode, "country": country]
    }

    /// With the home town, if it names none.
    func completed(with home: String) -> Address {
        guard !hasTown, !home.isEmpty, let town = Address(street: "1 Any St, " + home) else { return self }
        var address = self
        (address.city, address.state) = (town.city, state.isEmpty ? town.state : state)
        return address
    }
}

extension Connection {
    /// Nil until a geocoder has answered.
    func lookup(of subject: String) throws -> Lookup? {
        try rows("SELECT result FROM geocodes WHERE subject = ? AND result IS NOT NULL", [subject]) { $0.text(0) }.first
            .flatMap {
                try? Lookup(JSONFields(JSONValue(parsing: $0, file: "")))
            }
    }

    func queue(_ address: Address, as subject: String, isRoutine: Bool, at now: Date) throws {
        try execute(
            "INSERT INTO geocodes VALUES (?, ?, ?, ?, NULL) ON CONFLICT DO NOTHING", subject, address.json.line,
            now.timeIntervalSince1970, isRoutine ? 1 : 0)
    }

    func askAgain(about subject: String, at now: Date) throws {
        try execute("UPDATE review_rows SET doubt = 'waiting' WHERE state = 'open' AND subject = ?", subject)
        try execute(
            "UPDATE geocodes SET result = NULL, queued = ? WHERE subject = ?", now.timeIntervalSince1970, subject)
    }

    func askAgainAboutDoubtfulAddresses(at now: Date) throws {
        try execute(
            "UPDATE review_rows SET doubt = 'waiting' WHERE state = 'open' AND subject IN (SELECT subject FROM geocodes) AND lat IS NULL"
        )
        try execute(
            "UPDATE geocodes SET result = NULL, queued = ? WHERE subject IN (SELECT subject FROM review_rows WHERE state = 'open' AND doubt = 'waiting')",
            now.timeIntervalSince1970)
    }

    /// Up to 500 centres, from stories all through the table.
    func somePoints() throws -> [Coordinate] {
        let starts = ["", "3", "6", "9", "g", "p-1", "p-2", "p-3", "q"]
        let found = try starts.flatMap { start in
            try rows("SELECT id, pins FROM stories WHERE id > ? ORDER BY id LIMIT 55", [start]) {
                ($0.text(0), Coordinate.pins(in: $0.text(1)).first)
            }
        }
        return Dictionary(found) { $1 }.values.compactMap { $0 }
    }

    /// Where an address's answer is expected to be.
    func neighborhood(_ settings: SiteSettings) throws -> Neighborhood {
        let points = settings.home == nil ? try somePoints() : []
        return Neighborhood(home: settings.home, known: points, points: points)
    }
}
