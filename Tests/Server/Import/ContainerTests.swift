import Foundation
import HereaboutsGeo
import HereaboutsImport
import Testing

/// Importing files in which the rows are not simply one list, or a cell is not simply its text.
@Suite struct ContainerTests {
    // MARK: KML

    private func placemark(_ name: String, with elements: String = "") -> String {
        "<Placemark><name>\(name)</name>\(elements)<Point><coordinates>-75.16,39.95</coordinates></Point></Placemark>"
    }

    @Test func aKMZIsReadWholeAndOnlyItsOutsideLinksAreReported() throws {
        let links = ["layers/b.kml", "https://example.org/c.kml"].map { target in
            "<NetworkLink><Link><href>\(target)</href></Link></NetworkLink>"
        }
        let kmz = Sample.zip([
            "doc.kml": "<kml>\(links.joined())\(placemark("A"))</kml>",
            "layers/b.kml": "<kml>\(placemark("B"))</kml>",
        ])

        let reading = try Reading(kmz)

        #expect(reading.stories.map(\.title) == ["A", "B"])
        #expect(reading.problems.count == 1)
    }

    @Test func aPlacemarksLayerIsTheInnermostFolderThatHoldsIt() throws {
        let inner = "<Folder><name>Inner</name>\(placemark("A"))</Folder>"
        let outer = "<Folder><name>Outer</name>\(inner)\(placemark("B"))</Folder>"
        let kml = "<kml>\(outer)\(placemark("C"))</kml>"

        let reading = try Reading(kml) { $0.columns = [.categories: "layer"] }

        #expect(reading.stories.map(\.categories) == [["Inner"], ["Outer"], []])
    }

    @Test func aTimeSpanIsOfferedAndUsedOnlyIfChosen() throws {
        let timeSpan = "<TimeSpan><end>1925-06-01T00:00:00Z</end></TimeSpan>"
        let kml = "<kml>\(placemark("A", with: timeSpan))</kml>"

        let byDefault = try Reading(kml)
        #expect(byDefault.stories.map(\.schedule.end) == [nil])
        #expect(byDefault.problemText.contains("span_end"))

        let whenChosen = try Reading(kml) { $0.columns = [.end: "span_end"] }
        #expect(whenChosen.stories.map(\.schedule.end) == [Date("1925-06-01T00:00:00Z")])
    }

    // MARK: JSON

    private static let record = #"{"name":"A","lat":39.95,"lon":-75.16}"#
    private static let feature =
        #"{"type":"Feature","properties":{"name":"A"},"geometry":{"type":"Point","coordinates":[-75.16,39.95]}}"#

    @Test func aUMapBackupGivesItsLayersAndNotItsCentre() throws {
        let center = #"{"type":"Point","coordinates":[1,1]}"#
        let backup = #"{"type":"umap","geometry":\#(center),"layers":[{"features":[\#(Self.feature)]}]}"#

        try Reading(backup).expectOnePlaceAtHome()
    }

    @Test(arguments: [
        (#"{"cafes":[\#(record),\#(record)],"bars":[\#(record)]}"#, #"list "bars" was left out"#),
        (#"{"result":{"records":[\#(record)],"fields":[{"id":"a"},{"id":"b"}],"total":74}}"#, "1 of 74 records"),
        (#"{"features":[{"attributes":\#(record)}],"exceededTransferLimit":true}"#, "one page of more"),
        (#"{"type":"FeatureCollection","features":[\#(feature)],"numberMatched":9}"#, "1 of 9 records"),
    ])
    func recordsThatAreLeftOutAreReported(json: String, message: String) throws {
        #expect(try Reading(json).problemText.contains(message))
    }

    // MARK: Workbooks

    /// An Excel workbook with one sheet.
    ///
    /// - Parameters:
    ///   - extraElements: What follows the cells in the sheet's XML.
    ///   - relationships: The targets of the sheet's hyperlinks.
    private func workbook(rows: [[String]], extraElements: String, relationships: String = "") -> Data {
        let rowElements = rows.map { row in
            let cells = row.map { #"<c t="str"><v>\#($0)</v></c>"# }
            return "<row>\(cells.joined())</row>"
        }
        let sheet = "<worksheet><sheetData>\(rowElements.joined())</sheetData>\(extraElements)</worksheet>"
        return Sample.zip([
            "xl/workbook.xml": #"<workbook><sheets><sheet name="A" id="1"/></sheets></workbook>"#,
            "xl/_rels/workbook.xml.rels":
                #"<Relationships><Relationship Id="1" Target="worksheets/a.xml"/></Relationships>"#,
            "xl/worksheets/a.xml": sheet,
            "xl/worksheets/_rels/a.xml.rels": "<Relationships>\(relationships)</Relationships>",
        ])
    }

    @Test func aCellsHyperlinkIsItsLink() throws {
        let file = workbook(
            rows: [["title", "link", "lat", "lon"], ["A", "Read it", "39.95", "-75.16"]],
            extraElements: #"<hyperlinks><hyperlink ref="B2" r:id="r1"/></hyperlinks>"#,
            relationships: #"<Relationship Id="r1" Target="https://example.org/a?b=1&amp;c=2"/>"#)

        #expect(try Reading(file).stories.map(\.link?.absoluteString) == ["https://example.org/a?b=1&c=2"])
    }

    @Test func aMergedCellCountsForEachOfItsRows() throws {
        let rows = [
            ["title", "category", "lat", "lon"],
            ["A", "crime", "39.95", "-75.16"],
            ["B", "", "39.96", "-75.16"],
        ]
        let file = workbook(rows: rows, extraElements: #"<mergeCells><mergeCell ref="B2:B3"/></mergeCells>"#)

        #expect(try Reading(file).stories.map(\.categories) == [["crime"], ["crime"]])
    }

    @Test func aMergedCellCannotWidenASheetPastItsLimit() {
        let header = Array(repeating: "a", count: 500)
        let narrowRows = Array(repeating: ["a"], count: 60_000)
        // SF is the 500th column, so the merge makes every row as wide as the header.
        let merge = #"<mergeCells><mergeCell ref="SF1:SF60001"/></mergeCells>"#
        let file = workbook(rows: [header] + narrowRows, extraElements: merge)

        expectError("more than 30000000 cells") { try Reading(file) }
    }

    // MARK: Ids and titles

    @Test func anIDColumnThatRepeatsIsReportedAndAnotherIsUsed() throws {
        let sheet = """
            Id,FID,name,lat,lon
            0,7,A,39.95,-75.16
            0,8,B,39.96,-75.16
            0,9,C,39.97,-75.16
            """

        let reading = try Reading(sheet)

        #expect(reading.stories.map(\.id) == ["7", "8", "9"])
        #expect(reading.problemText.contains(#""Id" repeats"#))
    }

    @Test func aColumnThatIsGuessedToBeTheTitleIsReported() throws {
        let reading = try Reading("what,lat,lon\nA pier,39.95,-75.16")

        #expect(reading.problemText.contains(#""what" was taken for the title"#))
    }

    @Test func rowsWithOneTitleThatMoveALittleAreNotDuplicated() throws {
        let server = try TestServer()
        defer { withExtendedLifetime(server) {} }
        let admin = try server.person(.admin)
        try admin.runImport(["racks.csv": "title,lat,lon\nRack,39.95100,-75.16\nRack,39.96100,-75.16"])

        let moved = "title,lat,lon\nRack,39.95101,-75.16\nRack,39.96101,-75.16"
        let report = try admin.runImport(["racks-v2.csv": moved])

        #expect(report.read("created") == "0")
        #expect(report.read("changed") == "2")
    }
}
