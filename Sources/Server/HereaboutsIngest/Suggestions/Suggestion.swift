import HereaboutsGazetteer
import HereaboutsGeo
import HereaboutsModel
import HereaboutsText
import HereaboutsWire

/// How far the search for a post's place has got. The raw values are stored, so they must not change.
package enum Finding: String, CaseIterable, Sendable {
    /// The best suggestion is sure.
    case sure
    case unsure
    /// The post names no place that is known.
    case nothing
    /// The post has not been searched, as when there is no map yet.
    case unread

    init(best: Suggestion?) {
        guard let best else {
            self = .nothing
            return
        }
        self = best.isSure ? .sure : .unsure
    }
}

/// A place that a post names, in the form in which it is stored and sent to the editor's pages.
///
/// It stays JSON, since most suggestions are only shown, and an outline is slow to check.
package struct Suggestion: JSONConvertible {
    package let json: JSONValue

    init(stored json: JSONValue) {
        self.json = json
    }

    init(_ found: PlaceSuggestion) {
        let match = found.match
        // An empty outline makes no area, and the circle then serves.
        let area = (try? Area(match.outline)) ?? Area(match.circle)
        // A street, a block or a corner is not offered for learning: a pin on one says where this story happened, and no
        // more. Nor is the name of a chain of shops, since the next story may be about another of them.
        let isName = found.isUnambiguous && NameToLearn.problem(with: found.words) == nil
        json =
            area.placeJSON + [
                "label": match.name, "kind": match.kind.rawValue, "confidence": match.confidence, "sure": match.isSure,
                "before": found.textBefore, "words": found.words, "after": found.textAfter, "is_name": isName,
            ]
    }

    var area: Area { get throws { try Area(placeJSON: JSONFields(json)) } }
    var isSure: Bool { json["sure"] == .bool(true) }

    /// The post's own words for the place.
    var words: String { json["words"]?.text ?? "" }

    /// A learned name with a number in it may be an address on a street that the map lacks.
    var mayBeHouseNumber: Bool {
        let kind = json["kind"]?.text.flatMap(PlaceMatch.Kind.init)
        return kind == .address || (kind == .learned && words.contains(where: \.isNumber))
    }

    var confidence: Double {
        guard case .number(let confidence) = json["confidence"] else { return 0 }
        return confidence
    }
}

extension Area {
    /// Reads the members `lat`, `lon`, `radius` and `polygons`, as a place has them.
    package init(placeJSON fields: JSONFields) throws(FieldError) {
        self = try Place(fields, defaultID: "").area
    }

    /// The members `lat`, `lon` and `radius`, and `polygons` if the area has any.
    var placeJSON: JSONValue {
        let place = Place(id: "", area: self)
        return place.circleJSON + ["polygons": place.json["polygons"]]
    }
}
