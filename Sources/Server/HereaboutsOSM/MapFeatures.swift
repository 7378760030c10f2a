import HereaboutsGeo

/// One street: the roads and paths that have the same name and lie together. The Main Streets of two towns are two.
package struct MapStreet: Sendable {
    package var id: Int
    package var name: String
    /// Its old, official, short and local names, and its route number.
    package var otherNames: [String]
    /// Whether all of it is footways, cycleways, tracks or service roads.
    package var isPath: Bool
    /// A circle that holds all of it.
    package var bounds: GeoCircle

    package init(id: Int, name: String, otherNames: [String], isPath: Bool, bounds: GeoCircle) {
        self.id = id
        self.name = name
        self.otherNames = otherNames
        self.isPath = isPath
        self.bounds = bounds
    }
}

/// One house number. A building with several, such as "4;6", is one address for each.
package struct MapAddress: Sendable {
    /// As it is mapped, such as "12", "21a", "4-8" or "219-32".
    package var number: String
    /// The street's name as the address spells it, which may differ from that of any ``MapStreet``.
    package var streetName: String
    package var coordinate: Coordinate
    package var postcode: String?
    /// Whether its position was worked out from a line between two mapped numbers.
    package var isInterpolated: Bool

    package init(number: String, streetName: String, coordinate: Coordinate, postcode: String?, isInterpolated: Bool) {
        self.number = number
        self.streetName = streetName
        self.coordinate = coordinate
        self.postcode = postcode
        self.isInterpolated = isInterpolated
    }
}

/// Anything with a name that is not a street: a park, a school, a shop, a bridge, a neighbourhood or a town.
package struct MapPlace: Sendable {
    package var id: Int
    package var name: String
    /// Its old, official, short, local and English names.
    package var otherNames: [String]
    /// The key of the OpenStreetMap tag that says what it is, such as "leisure".
    package var key: String
    /// That tag's value, such as "park".
    package var value: String
    /// A circle that holds all of it. The radius is 0 for a place that is mapped as a point.
    package var bounds: GeoCircle
    /// Whether it has an article in Wikipedia or Wikidata.
    package var isNotable: Bool

    package init(
        id: Int, name: String, otherNames: [String], key: String, value: String, bounds: GeoCircle, isNotable: Bool
    ) {
        self.id = id
        self.name = name
        self.otherNames = otherNames
        self.key = key
        self.value = value
        self.bounds = bounds
        self.isNotable = isNotable
    }
}
