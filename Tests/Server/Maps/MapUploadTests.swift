import Foundation
import HereaboutsMaps
import HereaboutsOSM
import HereaboutsText
import Testing

/// An admin's upload of an extract, and what keeps a bad one from replacing the map in use.
@Suite struct MapUploadTests {
    private let server: TestServer
    private let admin: Client

    init() throws {
        server = try TestServer()
        admin = try server.person(.admin)
    }

    private func beginUpload(byteCount: Int) throws -> Answer {
        try admin.editor("POST /local-map/uploads", ["name": "new.osm.pbf", "size": byteCount])
    }

    @Test func anUploadedExtractBecomesTheMapAndTheGeocoder() throws {
        let status = try admin.uploadMap(GridExtract().bytes())

        #expect(status.read("map.name map.streets map.addresses") == "town.osm.pbf 12 12")
        #expect(status["upload"] == nil)
        let session = try admin.editor("GET /session").json
        #expect(session.read("site.geocoder") == "map")
        #expect(session.all("site.map_extent").count == 4)
        #expect(try admin.editor("GET /changes").json.read("changes.summary").contains("Imported the map"))
    }

    @Test func aDamagedExtractIsRefusedAndTheMapStays() throws {
        try server.importMap()

        let status = try admin.uploadMap(GridExtract().bytes().dropLast(20), named: "cut.osm.pbf")

        #expect(status.read("upload.state") == "failed")
        #expect(status.read("upload.cause").contains("cut.osm.pbf"))
        #expect(status.read("map.name") == "town.osm.pbf")
    }

    @Test func anExtractWithNoStreetsIsRefusedAndCannotBeConfirmed() throws {
        let status = try admin.uploadMap(GridExtract(streetCount: 0).bytes())

        #expect(status.read("upload.cause").contains("no named streets"))
        let path = "/local-map/uploads/\(status.read("upload.id"))/build"
        #expect(try admin.editor("POST " + path, ["allow_smaller": true]).status == 409)
    }

    @Test func aMuchSmallerExtractWaitsUntilAnAdminConfirmsIt() throws {
        try server.importMap()

        let waiting = try admin.uploadMap(GridExtract(streetCount: 5).bytes())
        #expect(waiting.read("upload.state map.streets") == "smaller 12")
        #expect(waiting.read("upload.cause").contains("5 against 12"))

        let confirmed = try admin.buildMap(ofUpload: waiting.read("upload.id"), ["allow_smaller": true])
        #expect(confirmed.read("map.streets") == "5")
    }

    @Test func anOversizedExtractIsRefusedBeforeItIsSent() throws {
        #expect(try beginUpload(byteCount: MapBuilder.largestExtractBytes + 1).fault == "413 too_large size")
    }

    @Test func partsMustComeInOrderAndMayBeRepeated() throws {
        let path = "/local-map/uploads/\(try beginUpload(byteCount: 4).json.read("id"))"

        #expect(try admin.editor("PUT \(path)?start=2", bytes: [3, 4]).status == 409)
        #expect(try admin.editor("PUT \(path)?start=0", bytes: [1, 2]).status == 204)
        #expect(try admin.editor("PUT \(path)?start=0", bytes: [1, 2]).status == 204)
        #expect(try admin.editor("PUT \(path)?start=2", bytes: [3, 4, 5]).status == 409)
        #expect(try admin.editor("POST \(path)/build").status == 409)
    }

    @Test func aCancelledUploadLeavesNothingBehind() throws {
        let path = "/local-map/uploads/\(try beginUpload(byteCount: 4).json.read("id"))"
        try admin.editor("PUT \(path)?start=0", bytes: [1, 2])

        try admin.editor("DELETE \(path)")

        #expect(try admin.editor("PUT \(path)?start=2", bytes: [3, 4]).status == 404)
        #expect(try server.site.database.read { try $0.fetchInt("SELECT COUNT(*) FROM map_parts") } == 0)
    }

    @Test func aBuildThatTheServerStoppedIsTakenUpAgain() throws {
        server.service.stop()
        let bytes = try GridExtract().bytes()
        let id = try beginUpload(byteCount: bytes.count).json.read("id")
        try admin.editor("PUT /local-map/uploads/\(id)", bytes: bytes)
        try admin.editor("POST /local-map/uploads/\(id)/build")
        let job = MapJob(library: server.site.maps)

        try job.work { false }
        #expect(try admin.editor("GET /local-map").json.read("upload.state map.streets") == "building")

        try job.work { true }
        #expect(try admin.editor("GET /local-map").json.read("upload.state map.streets") == "12")
    }

    @Test func removingTheMapEndsItsGeocodingAndKeepsItsCredit() throws {
        try server.importMap()

        try admin.editor("DELETE /local-map")

        #expect(try server.site.maps.current() == nil)
        let site = try admin.editor("GET /session").json["site"]
        #expect(site?.read("geocoder") == "none")
        #expect(site?.read("geocoder_credit").contains("OpenStreetMap") == true)
        #expect(try admin.editor("DELETE /local-map").status == 404)
    }
}
