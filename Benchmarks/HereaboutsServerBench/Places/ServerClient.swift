import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsText

/// Makes single requests to a running server through curl, for ``ServingTrial``. An error status throws.
struct ServerClient {
    let baseURL: String
    let workspace: Workspace

    /// The path of a search for the ten places nearest to a point.
    static func nearestPath(to point: Coordinate) -> String {
        "/v1/places/nearest?lat=\(point.latitude)&lon=\(point.longitude)"
    }

    /// The path of a tile's first page. A tile is a square of the map, with the stories that have a place in it.
    static func path(of tile: Tile) -> String {
        "/v1/tiles/\(tile).json"
    }

    /// The ten places nearest to a point, nearest first.
    func nearestPlaces(to point: Coordinate) throws -> [JSONValue] {
        try get(Self.nearestPath(to: point))["places"]?.elements ?? []
    }

    /// The ids of the stories on all of a tile's pages.
    func storyIDs(in tile: Tile) throws -> Set<String> {
        let firstPage = try get(Self.path(of: tile))
        let pageCount = firstPage["pages"]?.text.flatMap { Int($0) } ?? 1

        var ids: Set<String> = []
        for number in 1...pageCount {
            let page = try get("/v1/tiles/\(tile)-\(number).json")
            let stories = page["stories"]?.elements ?? []
            ids.formUnion(stories.compactMap { $0["id"]?.text })
        }
        return ids
    }

    /// The size of the status line and the headers with which a path is answered.
    func headerBytes(of path: String) throws -> Int {
        try curl(path, options: ["--head"]).utf8.count
    }

    func publish(_ story: Story, apiKey: String) throws {
        let body = story.json + ["status": "published"]
        _ = try curl(
            "/v1/stories", options: ["--header", "Authorization: Bearer \(apiKey)", "--data", body.serialized])
    }

    func text(at path: String) throws -> String {
        try curl(path)
    }

    private func get(_ path: String) throws -> JSONValue {
        try JSONValue(parsing: curl(path), file: path)
    }

    private func curl(_ path: String, options: [String] = []) throws -> String {
        try workspace.run(["curl", "--silent", "--show-error", "--fail"] + options + [baseURL + path])
    }
}
