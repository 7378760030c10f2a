import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsText
import Testing

/// Importing a tour, and keeping any story's places in the order of their rows.
@Suite struct TourImportTests {
    private let server: TestServer
    private let admin: Client

    init() throws {
        server = try TestServer()
        admin = try server.person(.admin)
    }

    private var order: String { get throws { try admin.story("walk").read("places.id") } }

    /// Imports the tour "walk", with a stop for each letter. The stops in `unplaced` have no position.
    @discardableResult
    private func importStops(_ letters: String, unplaced: String = "") throws -> JSONValue {
        let rows = letters.map { letter in
            let position = unplaced.contains(letter) ? "," : "39.9\(letter.asciiValue ?? 0),-75.16"
            return "walk,true,A walk,\(letter),\(position)"
        }
        return try admin.runImport(["a.csv": Sample.csv(header: "story,tour,title,id,lat,lon", rows: rows)])
    }

    @Test(arguments: [
        (
            "a.csv",
            """
            story,Tour,title,Place title,Audio URL,lat,lon
            walk,TRUE,A walk,Gate,https://example.org/gate.mp3,39.96,-75.16
            walk,,Well,,,39.95,-75.16
            """
        ),
        (
            "a.geojson",
            """
            {"type": "FeatureCollection", "features": [
              {"type": "Feature", "geometry": {"type": "Point", "coordinates": [-75.16, 39.96]}, "properties":
                {"story": "walk", "tour": true, "title": "A walk", "place_title": "Gate",
                 "audio": "https://example.org/gate.mp3"}},
              {"type": "Feature", "geometry": {"type": "Point", "coordinates": [-75.16, 39.95]}, "properties":
                {"story": "walk", "title": "Well"}}]}
            """
        ),
        (
            "a.kml",
            """
            <kml xmlns="http://www.opengis.net/kml/2.2"><Document>
            <Placemark><name>A walk</name><ExtendedData><Data name="story"><value>walk</value></Data>
              <Data name="tour"><value>1</value></Data><Data name="place_title"><value>Gate</value></Data>
              <Data name="audio"><value>https://example.org/gate.mp3</value></Data></ExtendedData>
              <Point><coordinates>-75.16,39.96</coordinates></Point></Placemark>
            <Placemark><name>Well</name><ExtendedData><Data name="story"><value>walk</value></Data></ExtendedData>
              <Point><coordinates>-75.16,39.95</coordinates></Point></Placemark>
            </Document></kml>
            """
        ),
    ])
    func aTourIsRead(name: String, text: String) throws {
        try admin.runImport([name: text])
        let expected = "true A walk Gate Well https://example.org/gate.mp3"
        #expect(try admin.story("walk").read("tour title places.title places.audio") == expected)
    }

    @Test func inAFileWithNoToursAPlacesTitleIsItsStorys() throws {
        try admin.runImport(["a.csv": "id,Place Title,lat,lon\nwalk,Gate,39.95,-75.16"])
        #expect(try admin.story("walk").read("title places.title") == "Gate")
    }

    @Test(arguments: ["North loop", "2"])
    func aColumnThatNamesOrNumbersToursMakesNone(otherTour: String) throws {
        let file = "id,Place Title,Tour,lat,lon\nwalk,Gate,1,39.95,-75.16\nb,Well,\(otherTour),39.96,-75.16"

        try admin.runImport(["a.csv": file])

        #expect(try admin.story("walk").read("title") == "Gate")
        #expect(try admin.story("walk")["tour"] == nil)
    }

    @Test func aFileThatNoLongerMarksItsTourLeavesTheStopsTexts() throws {
        try admin.runImport(["a.csv": "id,tour,title,place_title,lat,lon\nwalk,true,A walk,Gate,39.95,-75.16"])

        try admin.runImport(["a.csv": "id,title,place_title,lat,lon\nwalk,A walk,Gate,39.96,-75.16"])

        #expect(try admin.story("walk").read("places.title places.lat") == "Gate 39.96")
    }

    @Test func aRowTakesItsTurnThoughAnEditorHasRemovedAnEarlierStop() throws {
        try importStops("abcd", unplaced: "c")
        try admin.change("walk") { $0.places.removeFirst() }

        try admin.editor("POST /review/place", ["subject": "walk\nc", "lat": 39.95, "lon": -75.16])

        #expect(try order == "b c d")
    }

    @Test func aBadAddressOfAudioCostsOnlyItsCell() throws {
        let report = try admin.runImport(["a.csv": "id,tour,audio,lat,lon\nwalk,true,my file,39.95,-75.16"])
        #expect(report.serialized.contains("a cell was ignored: audio"))
        #expect(try order == "walk")
    }

    @Test func rowsPastTheLastStopThatATourMayHaveAreRejected() throws {
        let rows = (0...Story.mostStops).map { "walk,true,\($0),39.95,-75.16" }
        let report = try admin.runImport(["a.csv": Sample.csv(header: "story,tour,id,lat,lon", rows: rows)])
        #expect(report.read("placed_rows rejected_rows") == "100 1")
    }

    @Test func aFileThatLacksTheColumnsLeavesTheTourAndItsAudio() throws {
        try admin.runImport(["a.csv": "id,tour,audio,lat,lon\nwalk,true,https://example.org/a.mp3,39.95,-75.16"])
        try admin.runImport(["a.csv": "id,lat,lon\nwalk,39.96,-75.16"])
        #expect(try admin.story("walk").read("tour places.audio places.lat") == "true https://example.org/a.mp3 39.96")
    }

    @Test func anEditorsAudioStandsAndTheSourcesOtherCorrectionsArrive() throws {
        func sheet(tour: Bool, audio: String) -> String {
            let rows = ["a", "b"].map { "walk,\(tour),\($0),https://example.org/\(audio),39.95,-75.16" }
            return Sample.csv(header: "story,tour,id,audio,lat,lon", rows: rows)
        }
        try admin.runImport(["a.csv": sheet(tour: false, audio: "old")])
        try admin.change("walk") { $0.places[0].audio = URL(string: "https://example.org/ours") }
        try admin.runImport(["a.csv": sheet(tour: true, audio: "new")])

        let expected = "true https://example.org/ours https://example.org/new"
        #expect(try admin.story("walk").read("tour places.audio") == expected)
    }

    // MARK: Order

    @Test func placesFollowTheRowsWhenThoseAreMovedOrInserted() throws {
        try importStops("abc")
        try importStops("cdab")
        #expect(try order == "c d a b")
        #expect(try importStops("cdab").read("unchanged") == "1")
    }

    @Test func anEditorsOrderStandsAndANewRowFollowsTheOneAboveIt() throws {
        try importStops("abc")
        try admin.change("walk") { $0.places.reverse() }
        try importStops("abdc")
        #expect(try order == "c b d a")
    }

    @Test func anEditorsOwnStopStaysAfterTheOneThatItFollowed() throws {
        try importStops("ab")
        try admin.change("walk") { $0.places.insert(Place(id: "ours", latitude: 39.95, longitude: -75.16), at: 1) }
        try importStops("cba")
        #expect(try order == "c b a ours")
    }

    @Test(arguments: [false, true])
    func rowsThatArePlacedInReviewTakeTheirTurn(isLastFirst: Bool) throws {
        try importStops("abcde", unplaced: "acd")
        let subjects = ["a", "c", "d"].map { "walk\n\($0)" }
        for subject in isLastFirst ? subjects.reversed() : subjects {
            try admin.editor("POST /review/place", ["subject": subject, "lat": 39.95, "lon": -75.16])
        }
        #expect(try order == "a b c d e")
        #expect(try importStops("abcde", unplaced: "acd").read("unchanged") == "1")
    }
}
