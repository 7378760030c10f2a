import HereaboutsGeo

/// A place on the local map that some words may mean.
package struct PlaceMatch: Equatable, Sendable {
    /// The raw values are stored, so they must not change.
    package enum Kind: String, Sendable, Codable {
        /// A house number on a street.
        case address
        /// A hundred house numbers, or a street between two corners.
        case block
        case corner
        /// A whole street.
        case street
        /// A named park, building, business or the like.
        case place
        /// A neighbourhood or a town, which is too wide for an alert.
        case locality
        /// A name that an editor has placed before.
        case learned
    }

    /// A match with at least this confidence is *sure*.
    package static let sureConfidence = 0.8

    /// As the map spells it, such as "1200 block of South Street".
    package var name: String
    package var kind: Kind
    /// The circle in which to alert. For a place with an outline, it holds the outline.
    package var circle: GeoCircle
    /// The ground that a park or a campus covers. It is empty if the circle will do.
    package var outline: [GeoPolygon]
    /// The chance that this is the right place, from 0 to 1.
    package var confidence: Double

    package init(name: String, kind: Kind, circle: GeoCircle, outline: [GeoPolygon] = [], confidence: Double) {
        self.name = name
        self.kind = kind
        self.circle = circle
        self.outline = outline
        self.confidence = confidence
    }

    package var isSure: Bool { confidence >= Self.sureConfidence }
}

/// A place that a post names, with the words that name it.
package struct PlaceSuggestion: Equatable, Sendable {
    /// Its confidence is the chance that the post is about this place. It is never a locality.
    package var match: PlaceMatch
    /// The sentence that names the place is `textBefore`, `words` and `textAfter` together.
    package var textBefore: String
    package var words: String
    package var textAfter: String
    /// Whether the words are plainly a name, and only one place has it.
    package var isUnambiguous: Bool

    package var quote: String { textBefore + words + textAfter }
}

/// A name that an editor has placed, and that is known from then on.
package struct LearnedName: Equatable, Sendable {
    package var name: String
    package var area: Area

    package init(name: String, area: Area) {
        self.name = name
        self.area = area
    }
}
