/// A named thing at a place, on its way into a map.
struct NewPlace {
    static let mostOutlinePoints = 500

    /// The keys that say what a place is, with their spellings. If an element has several, the first one counts.
    private static let keys: [(key: TagKey, text: String)] = [
        TagKey.place, .amenity, .leisure, .tourism, .shop, .railway, .publicTransport, .aeroway, .office, .craft,
        .healthcare, .historic, .natural, .manMade, .landuse, .building, .boundary,
    ].map { ($0, $0.text) }

    var name: String
    var otherNames: [String]
    var key: String
    var value: String
    var isNotable: Bool
    /// Its point, lines or rings.
    var parts: [[MapPoint]]
    /// Each polygon is an outer ring, followed by its holes.
    var outline: [[[MapPoint]]] = []
}

extension NewPlace {
    /// Nil if the element is not a place.
    init?(_ element: MapElement, _ geometry: ElementGeometry) {
        guard let name = element[.name], element[.highway] != "bus_stop" else { return nil }
        // A road that is also historic, say, is a street and nothing more.
        let isRoad = element.isWay && element.has(.highway) && !geometry.isClosed
        guard !isRoad, let (key, value) = Self.kind(of: element) else { return nil }
        // A stretch of a border says nothing of where the land inside it is.
        let isLocality = key == "boundary" || key == "place"
        guard !isLocality || element.isNode || geometry.isClosed else { return nil }

        self.init(
            name: name, otherNames: element.otherNames.distinctNames(besides: name), key: key, value: value,
            isNotable: element.has(.wikipedia) || element.has(.wikidata), parts: geometry.parts,
            outline: Self.simplified(geometry.polygons))
    }

    private static func kind(of element: MapElement) -> (key: String, value: String)? {
        for (key, text) in keys {
            if let value = element[key], isPlace(key, value) { return (text, value) }
        }
        return nil
    }

    private static func isPlace(_ key: TagKey, _ value: String) -> Bool {
        switch key {
        case .railway: value == "station" || value == "halt"
        case .publicTransport: value == "station"
        case .aeroway: value != "runway" && value != "taxiway" && value != "gate"
        case .boundary: value == "administrative" || value == "national_park" || value == "protected_area"
        case .natural: value != "coastline"
        case .manMade: value != "pipeline"
        default: value != "no"
        }
    }

    /// Simplifies more and more until few enough points are left. Small holes and islands vanish on the way.
    private static func simplified(_ polygons: [[[MapPoint]]]) -> [[[MapPoint]]] {
        var result = polygons
        var tolerance = MapPoint.unitsPerMeter
        while result.joined().reduce(0, { $0 + $1.count }) > mostOutlinePoints {
            result = result.compactMap { polygon in
                let rings = polygon.map { $0.simplified(tolerance: tolerance) }
                return rings[0].isRing ? rings.filter(\.isRing) : nil
            }
            tolerance *= 2
        }
        return result
    }
}

/// Gathers the bridges that are mapped only as a `bridge:name` on the ways that cross them.
struct BridgeCollector {
    private var linesByName: [String: [[MapPoint]]] = [:]

    mutating func add(_ element: MapElement, _ geometry: ElementGeometry) {
        guard let name = element[.bridgeName] else { return }
        linesByName[name, default: []] += geometry.parts
    }

    /// One place for each bridge, however many lanes and tracks it has.
    func places() -> [NewPlace] {
        linesByName.sorted { $0.key < $1.key }.flatMap { name, lines in
            NearbyGroups.groups(of: lines, points: \.self).map { parts in
                NewPlace(name: name, otherNames: [], key: "man_made", value: "bridge", isNotable: false, parts: parts)
            }
        }
    }
}
