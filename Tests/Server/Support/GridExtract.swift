import Foundation
import HereaboutsGeo
import HereaboutsMaps
import HereaboutsOSM
import HereaboutsText
import Testing

/// An extract of a few parallel streets with houses, and one park, for tests of how a site keeps and uses its map.
struct GridExtract {
    static let streetNames = [
        "Alder", "Birch", "Cedar", "Dogwood", "Elder", "Fir", "Ginkgo", "Hazel", "Ivy", "Juniper", "Larch", "Maple",
    ]
    /// The position of 10 Alder Street.
    static let firstHouse = Coordinate(latitude: 39.9501, longitude: -75.159)
    /// The middle of Heron Park.
    static let park = Coordinate(latitude: 39.9475, longitude: -75.1575)
    /// About 200 m from one street to the next.
    private static let spacingDegrees = 0.002

    var streetCount = Self.streetNames.count
    /// Moves everything to the east, as a correction in a newer extract might.
    var shiftDegrees = 0.0

    /// Writes the extract into a folder, and returns its path.
    @discardableResult
    func write(_ name: String = "town.osm.pbf", in folder: Scratch) throws -> String {
        var writer = ExtractWriter()
        for (index, treeName) in Self.streetNames.prefix(streetCount).enumerated() {
            let street = "\(treeName) Street"
            let north = Double(index) * Self.spacingDegrees
            let ends = [point(39.95 + north, -75.16), point(39.95 + north, -75.155)]
            writer.addWay(through: ends, tags: ["highway": "residential", "name": street])
            let house = point(Self.firstHouse.latitude + north, Self.firstHouse.longitude)
            writer.addNode(at: house, tags: ["addr:housenumber": "10", "addr:street": street])
        }
        let corners = [point(39.947, -75.158), point(39.947, -75.157), point(39.948, -75.157), point(39.948, -75.158)]
        writer.addArea(corners: corners, tags: ["leisure": "park", "name": "Heron Park"])
        try writer.write(to: folder[name].path)
        return folder[name].path
    }

    func bytes() throws -> [UInt8] {
        let folder = try Scratch()
        return try withExtendedLifetime(folder) { Array(try Data(contentsOf: URL(fileURLWithPath: write(in: folder)))) }
    }

    private func point(_ latitude: Double, _ longitude: Double) -> Coordinate {
        Coordinate(latitude: latitude, longitude: longitude + shiftDegrees)
    }
}

extension TestServer {
    /// Makes an extract the site's map, as the command line does.
    func importMap(_ extract: GridExtract = GridExtract()) throws {
        try site.maps.importExtract(atPath: extract.write(in: scratch), MapLibrary.ImportRequest(name: "town.osm.pbf"))
    }
}

extension Client {
    /// Uploads an extract in two parts, as the editor's page does, and returns the map's status once the build has ended.
    @discardableResult
    func uploadMap(_ bytes: [UInt8], named name: String = "town.osm.pbf") throws -> JSONValue {
        let id = try editor("POST /local-map/uploads", ["name": name, "size": bytes.count]).json.read("id")
        let middle = bytes.count / 2
        try editor("PUT /local-map/uploads/\(id)?start=0", bytes: Array(bytes[..<middle]))
        try editor("PUT /local-map/uploads/\(id)?start=\(middle)", bytes: Array(bytes[middle...]))
        return try buildMap(ofUpload: id)
    }

    /// Returns the map's status once the build has ended.
    func buildMap(ofUpload id: String, _ options: JSONValue = [:]) throws -> JSONValue {
        let answer = try editor("POST /local-map/uploads/\(id)/build", options)
        try #require(answer.status < 300, "\(answer.text)")
        var status = JSONValue.null
        let hasEnded = try eventually {
            status = try editor("GET /local-map").json
            return status.read("upload.state") != "building"
        }
        try #require(hasEnded)
        return status
    }
}
