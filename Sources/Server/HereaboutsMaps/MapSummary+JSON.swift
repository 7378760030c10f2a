import HereaboutsGeo
import HereaboutsOSM
import HereaboutsText

extension MapSummary {
    /// What the editor and the command line say of a map.
    package var json: JSONValue {
        [
            "name": sourceName, "imported": importedAt, "streets": streetCount, "addresses": addressCount,
            "places": placeCount, "extent": extentJSON,
        ]
    }

    /// The box that the map covers, as west, south, east and north.
    package var extentJSON: JSONValue {
        [southWest.longitude, southWest.latitude, northEast.longitude, northEast.latitude].json
    }
}
