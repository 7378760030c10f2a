import HereaboutsGeo

/// Something to draw on the base map.
package struct MapShape: Sendable {
    /// The raw values are stored, so a new case goes at the end.
    package enum Kind: Int, CaseIterable, Sendable {
        /// A line with the land on its left.
        case coastline
        case water, waterway, park, forest, campus, building
        case rail, path, serviceRoad, minorRoad, mainRoad, motorway
        case localityLabel, placeLabel
    }

    package var kind: Kind
    /// Only roads, paths, waterways and labels have names.
    package var name: String?
    /// Lines, or rings to fill by the even-odd rule. A ring ends with its first point. A label is one part of one
    /// point.
    package var parts: [[Coordinate]]

    package init(kind: Kind, name: String?, parts: [[Coordinate]]) {
        self.kind = kind
        self.name = name
        self.parts = parts
    }
}
