import Foundation
import HereaboutsGeo

/// A square picture of the streets, which a report holds in its own file and draws under its map. North is up in it.
package struct StreetImage: Sendable {
    /// What the licence of the pictures' data asks every page to show, and the page that it links to.
    package static let credit = "© OpenStreetMap contributors"
    package static let creditLink = "https://www.openstreetmap.org/copyright"

    package let northWest: Coordinate
    package let southEast: Coordinate
    /// The picture as a `data:` address.
    package let address: String

    package init(png: [UInt8], northWest: Coordinate, southEast: Coordinate) {
        self.northWest = northWest
        self.southEast = southEast
        address = "data:image/png;base64," + Data(png).base64EncodedString()
    }

    /// The top left, top right and bottom left corners, which are enough to lay it on another flat map.
    package var corners: [Coordinate] {
        [
            northWest,
            Coordinate(latitude: northWest.latitude, longitude: southEast.longitude),
            Coordinate(latitude: southEast.latitude, longitude: northWest.longitude),
        ]
    }
}
