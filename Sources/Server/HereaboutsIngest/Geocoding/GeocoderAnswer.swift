import HereaboutsGeo
import HereaboutsImport
import HereaboutsModel
import HereaboutsStore
import HereaboutsStories
import HereaboutsText
import HereaboutsWire

/// Somewhere that an address may be.
package struct AddressCandidate: Sendable, JSONConvertible {
    /// How well the position fits the address that was asked about.
    enum Fit: String, CaseIterable, Sendable {
        case exact
        /// A building, but perhaps not the one that was meant.
        case loose
        /// A town, a district or a whole street.
        case coarse
    }

    /// The most characters of a geocoder's label that are kept.
    static let longestLabel = 300
    /// The most candidates that are taken from one answer.
    static let mostPerAnswer = 5

    let point: Coordinate
    let label: String
    var fit = Fit.exact

    package var json: JSONValue {
        ["lat": point.latitude, "lon": point.longitude, "label": label, "fit": fit.rawValue]
    }
}

/// What a geocoder said about one address. Its JSON is kept in the database, so the names of its members must not
/// change.
struct GeocoderAnswer: Sendable, JSONConvertible {
    /// Whether an answer can be used without a person's looking at it.
    enum Verdict {
        case found(Coordinate)
        /// A person must place the address, for the given reason.
        case doubtful(Doubt)
    }

    /// Candidates within this distance are one place, as a shop, its building and its door are.
    private static let samePlaceMeters = 150.0

    /// The best first.
    let candidates: [AddressCandidate]
    /// Whether the geocoder says that there are several matches, without giving their positions. Only the US Census
    /// Bureau's geocoder does that.
    let isTie: Bool
    /// Why the address could not be looked up at all, as when the geocoder kept failing on it. Nil if it was looked up,
    /// even if nothing was found.
    let doubt: Doubt?

    var hasGoodCandidate: Bool { candidates.contains { $0.fit != .coarse && $0.fit != .loose } }

    init(candidates: [AddressCandidate] = [], isTie: Bool = false, doubt: Doubt? = nil) {
        self.candidates = candidates.filter(\.point.isValid)
        self.isTie = isTie
        self.doubt = doubt
    }

    init(_ fields: JSONFields) throws(FieldError) {
        doubt = try fields.optional("doubt", .enumCase)
        isTie = try fields.optional("tie", .bool) ?? false
        candidates = try fields.mapObjects("candidates") { _, candidate throws(FieldError) in
            AddressCandidate(
                // A candidate has `lat` and `lon` as a story's place does, so `Place` reads and checks them. Only the
                // centre of its circle is kept, so its id does not matter.
                point: try Place(candidate, defaultID: "").area.bounds.center,
                label: try candidate.required("label", .string), fit: try candidate.required("fit", .enumCase))
        }
    }

    var json: JSONValue { ["candidates": candidates, "tie": isTie, "doubt": doubt?.rawValue] }

    /// Decides whether the best candidate can be trusted. Candidates outside the neighbourhood, which is the area where
    /// the site's addresses are expected to be, are ignored.
    func verdict(in expectedRegion: ExpectedRegion) -> Verdict {
        if let doubt { return .doubtful(doubt) }
        let nearby = candidates.filter { expectedRegion.isPlausible($0.point) }
        guard let best = nearby.first else {
            if isTie { return .doubtful(.severalMatches) }
            return .doubtful(candidates.isEmpty ? .noMatch : .far)
        }
        // Despite its name, `.townCenter` also covers a match with only a district or a street.
        if best.fit == .coarse { return .doubtful(.townCenter) }

        let hasRival = nearby.contains { $0.fit != .coarse && $0.point.distance(to: best.point) > Self.samePlaceMeters }
        // A loose fit may be another building than the one that was meant, so it gets the same doubt as a rival does.
        if hasRival || isTie || best.fit == .loose { return .doubtful(.severalMatches) }
        return .found(best.point)
    }
}

extension ExpectedRegion {
    /// Where a site's addresses are expected to be: in its home area, or else near the stories that it has.
    init(of settings: SiteSettings, in connection: Connection) throws {
        let centers = settings.homeArea == nil ? try connection.storyMatches.sampleOfCenters() : []
        // The initializer takes the places already on the map, and those of a file that is being imported. There is no
        // file here, so the stored stories serve as both.
        self.init(home: settings.homeArea, known: centers, points: centers)
    }
}
