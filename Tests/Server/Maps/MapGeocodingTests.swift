import HereaboutsGeo
import HereaboutsHTTP
import HereaboutsText
import Testing

/// The local map as the site's geocoder, and in the editor's search.
@Suite struct MapGeocodingTests {
    private let server: TestServer
    private let admin: Client

    init() throws {
        server = try TestServer()
        admin = try server.person(.admin)
    }

    private func position(ofStory id: String) throws -> String {
        try admin.story(id).read("places.lat places.lon")
    }

    @Test func addressesThatWaitedArePlacedByTheFirstMapOnlyIfItIsSure() throws {
        try admin.runImport(["a.csv": "id,title,address\nhouse,House,10 Alder St\nstreet,Street,Birch Street\n"])

        try server.importMap()
        try admin.waitForGeocoder()

        #expect(try position(ofStory: "house") == "39.9501 -75.159")
        #expect(try position(ofStory: "street") == "")
        #expect(try admin.review.read("items.candidates.label").contains("Birch Street"))
    }

    @Test func aNewerMapMovesNoPinAndFindsWhatTheLastOneLacked() throws {
        let file = "id,title,address\nold,Old,10 Alder Street\nnew,New,10 Maple Street\n"
        try server.importMap(GridExtract(streetCount: 8))
        try admin.runImport(["a.csv": file])
        try admin.waitForGeocoder()
        try #require(position(ofStory: "new") == "")

        try server.importMap(GridExtract(shiftDegrees: 0.001))
        try admin.waitForGeocoder()
        try admin.runImport(["a.csv": file])

        #expect(try position(ofStory: "old") == "39.9501 -75.159")
        #expect(try position(ofStory: "new") != "")
    }

    @Test func aNewerMapIsAskedAboutAnAddressThatTheLastOneLackedThoughNoRowWaits() throws {
        let file: KeyValuePairs = ["a.csv": "id,title,address\nnew,New,10 Maple Street\n"]
        try server.importMap(GridExtract(streetCount: 8))
        try admin.runImport(file)
        try admin.waitForGeocoder()
        try admin.editor("DELETE /stories/new")

        try server.importMap()
        try admin.waitForGeocoder()
        try admin.runImport(["b.csv": "id,title,address\nother,Other,10 Maple Street\n"])
        try admin.waitForGeocoder()

        #expect(try position(ofStory: "other") != "")
    }

    @Test func aMapDoesNotReplaceAGeocoderThatWasChosen() throws {
        try admin.useGeocoder("census", at: StandIn { _ in .empty })

        try server.importMap()

        #expect(try admin.editor("GET /settings").json.read("geocoder") == "census")
    }

    @Test func aLaterMapRespectsTheChoiceOfNoGeocoder() throws {
        try server.importMap()
        try admin.configure(["geocoder": "none"])

        try server.importMap()

        #expect(try admin.editor("GET /settings").json.read("geocoder") == "none")
    }

    @Test func theEditorCanSearchCompleteAndNameAPin() throws {
        try server.importMap()
        let points: [JSONValue] = [
            ["lat": GridExtract.park.latitude, "lon": GridExtract.park.longitude], ["lat": 1, "lon": 1],
        ]

        let found = try admin.editor("POST /search", ["query": "10 alder st"]).json
        let completed = try admin.editor("POST /search/complete", ["query": "Hero"]).json
        let named = try admin.editor("POST /search/names", ["points": points]).json

        #expect(found.all("candidates.label").first == "10 Alder Street")
        #expect(found.read("credit").contains("OpenStreetMap"))
        #expect(completed.all("candidates.label").first == "Heron Park")
        #expect(named.all("names") == ["Heron Park", ""])
    }

    @Test func withNoMapNothingIsSuggested() throws {
        let answer = try admin.editor("POST /search/complete", ["query": "Hero"])

        #expect(answer.json["candidates"]?.elements == [])
    }
}
