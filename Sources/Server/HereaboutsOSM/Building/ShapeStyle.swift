/// A value of the `highway` tag that people can travel on today. A proposed road or a bus stop is not one.
struct Road {
    let style: ShapeStyle

    var isPath: Bool { style.kind == .path || style.kind == .serviceRoad }

    init?(highway: String) {
        switch highway {
        case "residential", "unclassified", "living_street", "road", "busway": style = ShapeStyle(.minorRoad, from: 13)
        case "service": style = ShapeStyle(.serviceRoad, from: 15)
        case "footway", "path", "cycleway", "steps", "track", "bridleway": style = ShapeStyle(.path, from: 15)
        case "pedestrian": style = ShapeStyle(.minorRoad, from: 14)
        case "tertiary": style = ShapeStyle(.mainRoad, from: 12)
        case "secondary": style = ShapeStyle(.mainRoad, from: 11)
        case "primary": style = ShapeStyle(.mainRoad, from: 9)
        case "trunk": style = ShapeStyle(.mainRoad, from: 7)
        case "motorway": style = ShapeStyle(.motorway, from: 5)
        case "motorway_link": style = ShapeStyle(.motorway, from: 12)
        case "trunk_link", "primary_link", "secondary_link", "tertiary_link": style = ShapeStyle(.mainRoad, from: 13)
        default: return nil
        }
    }
}

/// What an element is drawn as, and from which zoom. A tile is about 30 km wide at zoom 10, and 1 km at zoom 15.
struct ShapeStyle {
    let kind: MapShape.Kind
    let firstZoom: Int

    init(_ kind: MapShape.Kind, from firstZoom: Int) {
        self.kind = kind
        self.firstZoom = firstZoom
    }
}

extension ShapeStyle {
    /// Nil if the way is not drawn as a line.
    init?(lineOf way: MapElement) {
        if way[.natural] == "coastline" {
            self.init(.coastline, from: 0)
        } else if let road = way[.highway].flatMap(Road.init) {
            // Pavements and crossings would only blur the street beside them.
            guard way[.footway] != "sidewalk", way[.footway] != "crossing" else { return nil }
            self = way[.area] == "yes" ? ShapeStyle(.path, from: 15) : road.style
        } else if way.says(.tunnel) {
            return nil
        } else if let railway = way[.railway], Self.railways.contains(railway) {
            let isMainLine = railway == "rail" && !way.has(.service)
            self.init(.rail, from: isMainLine ? 11 : 15)
        } else {
            switch way[.waterway] {
            case "river", "canal": self.init(.waterway, from: 10)
            case "stream": self.init(.waterway, from: 14)
            default: return nil
            }
        }
    }

    /// Nil if the element is not drawn as an area. A small area shows only from a higher zoom than this gives.
    init?(areaOf element: MapElement) {
        if element.says(.building) {
            self.init(.building, from: 15)
            return
        }
        for (key, kinds) in Self.areaKinds {
            guard let value = element[key], let kind = kinds[value] else { continue }
            self.init(kind, from: kind == .campus ? 12 : 0)
            return
        }
        return nil
    }

    /// Nil if the place is a kind of locality that has no label.
    init?(labelOf place: NewPlace) {
        if place.key == "boundary" {
            // The town inside a boundary has a node of its own.
            return nil
        } else if place.key == "place", let zoom = Self.localityZooms[place.value] {
            self.init(.localityLabel, from: zoom)
        } else {
            // Any sooner, the names of shops would fill a town's centre.
            self.init(.placeLabel, from: place.isNotable ? 16 : 19)
        }
    }

    private static let railways: Set = ["rail", "light_rail", "subway", "tram", "narrow_gauge", "monorail"]

    private static let areaKinds: [(TagKey, [String: MapShape.Kind])] = [
        (.natural, ["water": .water, "wood": .forest, "scrub": .forest, "grassland": .park, "heath": .park]),
        (.waterway, ["riverbank": .water, "dock": .water]),
        (
            .leisure,
            [
                "park": .park, "garden": .park, "golf_course": .park, "pitch": .park, "playground": .park,
                "common": .park,
            ]
        ),
        (
            .landuse,
            [
                "reservoir": .water, "basin": .water, "forest": .forest, "cemetery": .park, "grass": .park,
                "meadow": .park, "recreation_ground": .park, "village_green": .park, "allotments": .park,
            ]
        ),
        (
            .amenity,
            ["school": .campus, "college": .campus, "university": .campus, "hospital": .campus, "grave_yard": .park]
        ),
    ]

    private static let localityZooms = [
        "country": 3, "state": 5, "city": 5, "town": 9, "borough": 11, "village": 12, "suburb": 12, "quarter": 13,
        "neighbourhood": 14, "hamlet": 14,
    ]
}
