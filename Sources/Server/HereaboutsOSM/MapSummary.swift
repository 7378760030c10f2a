import Foundation
import HereaboutsGeo

/// Where a map came from, and how much it holds. The names of the properties are stored, so they must not change.
package struct MapSummary: Codable, Equatable, Sendable {
    /// Unique to the import, even if the same extract is imported twice.
    package var id: String
    /// The name of the extract's file.
    package var sourceName: String
    package var importedAt: Date
    /// With `northEast`, a box that holds the streets, the addresses, and the places that are mapped as points.
    package var southWest: Coordinate
    package var northEast: Coordinate
    package var streetCount: Int
    package var addressCount: Int
    package var placeCount: Int

    package init(
        id: String, sourceName: String, importedAt: Date, southWest: Coordinate, northEast: Coordinate,
        streetCount: Int, addressCount: Int, placeCount: Int
    ) {
        self.id = id
        self.sourceName = sourceName
        self.importedAt = importedAt
        self.southWest = southWest
        self.northEast = northEast
        self.streetCount = streetCount
        self.addressCount = addressCount
        self.placeCount = placeCount
    }
}
