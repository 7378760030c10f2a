import Foundation
import HereaboutsGeo
import HereaboutsImport
import Testing

/// Files in which the rows are not simply one list, or a cell is not simply its text.
@Suite struct ContainerTests {
    private static let feature =
        #"{"type":"Feature","properties":{"name":"A"},"geometry":{"type":"Point","coordinates":[-75.16,39.95]}}"#

    private func placemark(_ name: String, _ more: String = "") -> String {
        "<Placemark><name>\(name)</name>\(more)<Point><coordinates>-75.16,39.95</coordinates></Point></Placemark>"
    }

    private func workbook(rows: [[String]], after: String, relationships: String = "") -> Data {
        let cells = rows.map { "<row>" + $0.map { "<c t=\"str\"><v>\($0)</v></c>" }.joined() + "</row>" }
        return Sample.zip([
            "xl/workbook.xml": #"<workbook><sheets><sheet name="A" id="1"/></sheets></workbook>"#,
            "xl/_rels/workbook.xml.rels":
                #"<Relationships><Relationship Id="1" Target="worksheets/a.xml"/></Relationships>"#,
            "xl/worksheets/a.xml": "<worksheet><sheetData>\(cells.joined())</sheetData>\(after)</worksheet>",
            "xl/worksheets/_rels/a.xml.rels": "<Relationships>\(relationships)</Relationships>",
        ])
    }

    @Test func aKMZIsReadWholeAndOnlyItsOutsideLinksAreReported() throws {
        let links = ["layers/b.kml", "https://example.org/c.kml"].map {
            "<NetworkLink><Link><href>\($0)</href></Link></NetworkLink>"
        }
        let reading = try Reading(
            Sample.zip([
                "doc.kml": "<kml>\(links.joined())\(placemark("A"))</kml>",
                "layers/b.kml": "<kml>\(placemark("B"))</kml>",
            ]))
        #expect(reading.stories.map(\.title) == ["A", "B"])
        #expect(reading.problems.count == 1)
    }

    @Test func aFoldersNameEndsWithTheFolder() throws {
        let inner = "<Folder><name>Inner</name>\(placemark("A"))</Folder>"
        let kml = "<kml><Folder><name>Outer</name>\(inner)\(placemark("B"))</Folder>\(placemark("C"))</kml>"
        #expect(
            try Reading(kml) { $0.columns = [.categories: "layer"] }.stories.map(\.categories) == [
                ["Inner"], ["Outer"], [],
            ])
    }

    @Test func aTimeSpanIsOfferedAndUsedOnlyIfChosen() throws {
        let kml = "<kml>\(placemark("A", "<TimeSpan><end>1925-06-01T00:00:00Z</end></TimeSpan>"))</kml>"
        #expect(try Reading(kml).stories.map(\.schedule.end) == [nil])
        #expect(try Reading(kml).problems.joined().contains("span_end"))
        #expect(
            try Reading(kml) { $0.columns = [.end: "span_end"] }.stories.map(\.schedule.end) == [
                Date("1925-06-01T00:00:00Z")
            ])
    }

    @Test func aUMapGivesItsLayersAndNotItsCentre() throws {
        let map =
            #"{"type":"umap","geometry":{"type":"Point","coordinates":[1,1]},"layers":[{"features":[\#(Self.feature)]}]}"#
        #expect(try Reading(map).isHome)
    }

    @Test(arguments: [
        (#"{"cafes":[ROW,ROW],"bars":[ROW]}"#, #"list "bars" was left out"#),
        (#"{"result":{"records":[ROW],"fields":[{"id":"a"},{"id":"b"}],"total":74}}"#, "1 of 74 records"),
        (#"{"features":[{"attributes":ROW}],"exceededTransferLimit":true}"#, "one page of more"),
        (#"{"type":"FeatureCollection","features":[FEATURE],"numberMatched":9}"#, "1 of 9 records"),
    ])
    func whatAFileLeavesOutIsSaid(json: String, words: String) throws {
        let text = json.replacing("ROW", with: #"{"name":"A","lat":39.95,"lon":-75.16}"#).replacing(
            "FEATURE", with: Self.feature)
        #expect(try Reading(text).problems.joined().contains(words))
    }

    @Test func aCellsHyperlinkIsItsLink() throws {
        let file = workbook(
            rows: [["title", "link", "lat", "lon"], ["A", "Read it", "39.95", "-75.16"]],
            after: #"<hyperlinks><hyperlink ref="B2" r:id="r1"/></hyperlinks>"#,
            relationships: #"<Relationship Id="r1" Target="https://example.org/a?b=1&amp;c=2"/>"#)
        #expect(try Reading(file).stories.map(\.link?.absoluteString) == ["https://example.org/a?b=1&c=2"])
    }

    @Test func aMergedCellCountsForEachOfItsRows() throws {
        let rows = [
            ["title", "category", "lat", "lon"], ["A", "crime", "39.95", "-75.16"], ["B", "", "39.96", "-75.16"],
        ]
        let file = workbook(rows: rows, after: #"<mergeCells><mergeCell ref="B2:B3"/></mergeCells>"#)
        #expect(try Reading(file).stories.map(\.categories) == [["crime"], ["crime"]])
    }

    @Test func aMergedCellCannotWidenASheetPastItsLimit() {
        let rows = [Array(repeating: "a", count: 500)] + Array(repeating: ["a"], count: 60_000)
        let file = workbook(rows: rows, after: #"<mergeCells><mergeCell ref="SF1:SF60001"/></mergeCells>"#)
        expectError("more than 30000000 cells") { try Reading(file) }
    }

    @Test func anIDThatRepeatsIsReplacedAndThatIsSaid() throws {
        let reading = try Reading("Id,FID,name,lat,lon\n0,7,A,39.95,-75.16\n0,8,B,39.96,-75.16\n0,9,C,39.97,-75.16")
        #expect(reading.stories.map(\.id) == ["7", "8", "9"])
        #expect(reading.problems.joined().contains(#""Id" repeats"#))
    }

    @Test func aGuessedTitleIsNamed() throws {
        #expect(
            try Reading("what,lat,lon\nA pier,39.95,-75.16").problems.joined().contains(
                #""what" was taken for the title"#))
    }

    @Test func rowsWithOneTitleThatMoveALittleAreNotDoubled() throws {
        let server = try TestServer()
        let desk = try server.person(.admin)
        let sheet = { (last: Int) in "title,lat,lon\nRack,39.9510\(last),-75.16\nRack,39.9610\(last),-75.16" }
        try desk.bring(["racks.csv": sheet(0)])
        #expect(try desk.bring(["racks-v2.csv": sheet(1)]).read("created changed") == "0 2")
        withExtendedLifetime(server) {}
    }
}
