import HereaboutsGeo
import HereaboutsModel
import HereaboutsStories
import HereaboutsText

// The paths and bodies that many tests of the server ask for.

extension Coordinate {
    /// The path of the map tile that holds this point.
    var tilePath: String { "/v1/tiles/\(Tile(containing: self)?.description ?? "").json" }

    /// The path of a search for the places nearest to this point.
    var nearestPath: String { "/v1/places/nearest?lat=\(latitude)&lon=\(longitude)" }
}

extension Story {
    /// The body of a request that saves this story with a status.
    func requestBody(status: StoryRecord.Status) -> JSONValue { json + ["status": status.rawValue] }
}
