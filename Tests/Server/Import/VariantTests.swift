import Foundation
import HereaboutsGeo
import HereaboutsImport
import Testing

/// Importing the many ways in which other programs write the same list, position, status or text.
@Suite struct VariantTests {
    private static let record = #"{"name":"A","lat":39.95,"lon":-75.16}"#
    private static let feature =
        #"{"type":"Feature","properties":{"name":"A"},"geometry":{"type":"Point","coordinates":[-75.16,39.95]}}"#
    private static let collection = #"{"type":"FeatureCollection","features":[\#(feature)]}"#
    private static let placemark =
        #"<Placemark id="ID_0"><name>A</name><Point><coordinates>-75.16,39.95</coordinates></Point></Placemark>"#
    private static let paris = Coordinate(latitude: 48.86, longitude: 2.36)

    /// An RSS feed with an item at home for each run of elements.
    private func feed(_ items: String...) -> String {
        let located = items.map { "<item>\($0)<point>39.95 -75.16</point></item>" }
        return "<rss><channel><link>https://example.org/</link>\(located.joined())</channel></rss>"
    }

    // MARK: Lists

    @Test(arguments: [
        "[\(collection),\(collection)]",
        #"{"cafes":\#(collection),"bars":\#(collection)}"#,
        """
        {"type":"umap","layers":[\(collection),\
        {"type":"FeatureCollection","features":[],"layers":[\(collection)]}]}
        """,
        #"{"geometry":{"type":"Point","coordinates":[-75,40]},"stops":[\#(record),\#(record)]}"#,
        #"{"layers":[{"name":"L","lat":40,"lon":-75,"markers":[\#(record),\#(record)]}]}"#,
        #"{"kinds":[{"id":1},{"id":2},{"id":3}],"places":[\#(record),\#(record)]}"#,
        #"{"_embedded":{"places":[\#(record),\#(record)]}}"#,
    ])
    func thePlacesAreFoundWhereverTheyAreInTheJSON(json: String) throws {
        #expect(try Reading(json).points == [.home, .home])
    }

    @Test func aSecondListThatIsLeftOutIsReported() throws {
        let json = #"{"places":[\#(Self.record),\#(Self.record)],"archive":{"places":[\#(Self.record)]}}"#

        #expect(try Reading(json).problemText.contains(#""archive.places" was left out"#))
    }

    @Test(arguments: [
        #""total_pages":4"#,
        #""offset":"itr/rec""#,
        #""@odata.nextLink":"/2""#,
        #""links":{"next":{"href":"/2"}}"#,
        #""paging":{"next":"/2"}"#,
        #""metadata":{"resultset":{"count":50}}"#,
        #""count":1,"next":"/2""#,
    ])
    func aFileThatIsOnePageOfSeveralIsReported(pagingMembers: String) throws {
        let json = #"{"results":[\#(Self.record)],\#(pagingMembers)}"#

        #expect(try Reading(json).problemText.contains("one page of more"))
    }

    @Test func topoJSONIsRefusedByName() {
        expectError("TopoJSON") { try Reading(#"{"type":"Topology","objects":{},"arcs":[]}"#) }
    }

    // MARK: Positions

    /// Paris's numbers are valid in either order, so only the column's name and the cell's form tell which is which.
    @Test(arguments: [
        "name,SHAPE\nA,\"(2.36, 48.86)\"",
        "name,coordinates\nA,\"['2.36', '48.86']\"",
        "name,geometry\nA,2.36|48.86",
        "name,geometry\nA,\"list(2.36, 48.86)\"",
        "name,geo_point_2d\nA,\"[48.86, 2.36]\"",
        "name,INTPTLON,INTPTLAT\nA,2.360,48.860",
        "name,geometry.coordinates.0,geometry.coordinates.1\nA,2.360,48.860",
        #"[{"name":"A","center":[2.3600001,48.8600001]}]"#,
    ])
    func latitudeAndLongitudeAreReadInTheRightOrder(text: String) throws {
        let point = try #require(Reading(text).points.first)

        #expect(point.distance(to: Self.paris) < 1)
    }

    @Test(arguments: [
        "title,lat,lon,position\nA,39.95,-75.16,\"40.001, -75.001\"",
        "title,location,geometry\nA,\"40.001, -75.001\",POINT(-75.16 39.95)",
        feature.replacing(#""name":"A""#, with: #""latitude":40.001,"longitude":-75.001"#),
    ])
    func aSecondPositionThatDiffersIsReported(text: String) throws {
        #expect(try Reading(text).problemText.contains("was left out, and differs"))
    }

    @Test(arguments: [
        "https://www.google.com/maps/search/39.95,-75.16/@39.9,-75.1,15z/data=!8m2!3d39.97!4d-75.13",
        "https://www.google.com/maps/place/39%C2%B057'00%22N+75%C2%B009'36%22W/@39.97,-75.19,14z",
        "https://www.waze.com/live-map/directions?to=ll.39.95%2C-75.16&from=ll.39.99,-75.21",
    ])
    func aMapLinksDestinationIsPreferredToItsOtherPositions(link: String) throws {
        try Reading("title,position\nA,\"\(link)\"").expectOnePlaceAtHome()
    }

    @Test func anEarlierSearchsPinIsNotUsedForAPlaceThatHasNone() throws {
        // The link is to the place 0x2. The position after !3d and !4d belongs to 0x1, which was searched for earlier.
        let link =
            "https://www.google.com/maps/place/Hall/@39.9,-75.1,15z/data=!1s0x1:0x1!3d39.97!4d-75.13!3m4!1s0x2:0x2"
        #expect(try Reading("title,position\nA,\"\(link)\"").doubts == [.noPin])
    }

    @Test func aPolygonsLongitudesPast180AreWrapped() throws {
        // A web map that has been panned once round the world gives -75.16 as 284.84.
        let wkt = "POLYGON((284.839 39.949,284.841 39.949,284.841 39.951,284.839 39.951))"

        try Reading("title,wkt\nA,\"\(wkt)\"").expectOnePlaceAtHome()
    }

    // MARK: What keeps a story from the public

    @Test(arguments: [
        ("Story status", "Published", "Draft"),
        ("State", "published", "withdrawn"),
        ("visibility", "public", "private"),
        ("hidden", "FALSE", "TRUE"),
        ("Status", "Live", "Pending review"),
    ])
    func aStatusCountsUnderAnyUsualName(column: String, publicValue: String, privateValue: String) throws {
        let server = try TestServer()
        let sheet = """
            title,lat,lon,\(column)
            A,39.95,-75.16,\(publicValue)
            B,39.96,-75.16,\(privateValue)
            """

        try server.person(.admin).runImport(["a.csv": sheet], ["publish": true])

        #expect(try server.liveTitles == ["A"])
    }

    @Test func everyFolderRoundAPlacemarkCanExcludeIt() throws {
        let kml = "<kml><Folder><name>Crime</name><Folder><name>2025</name>\(Self.placemark)</Folder></Folder></kml>"

        let reading = try Reading(kml) { $0.excludedCategories = ["crime"] }

        #expect(reading.points.isEmpty)
    }

    @Test func aLinkedFileIsInTheFoldersOfItsLinkAndHasItsOwnIDs() throws {
        let foldersWithLinks = ["Arts", "Food"].map { name in
            "<Folder><name>\(name)</name><NetworkLink><Link><href>\(name).kml</href></Link></NetworkLink></Folder>"
        }
        // Both linked files have a placemark with the same id.
        let linkedFile = "<kml>\(Self.placemark)</kml>"
        let kmz = Sample.zip([
            "doc.kml": "<kml>\(foldersWithLinks.joined())</kml>", "Arts.kml": linkedFile, "Food.kml": linkedFile,
        ])

        let reading = try Reading(kmz) { $0.columns = [.categories: "layer"] }

        #expect(reading.stories.flatMap(\.categories).sorted() == ["Arts", "Food"])
    }

    @Test func aPlacemarkInheritsItsFoldersTimeSpan() throws {
        let kml = "<kml><Folder><TimeSpan><end>2031-02</end></TimeSpan>\(Self.placemark)</Folder></kml>"
        let reading = try Reading(kml) { $0.columns = [.end: "span_end"] }

        #expect(reading.stories.map(\.schedule.end) == [Date("2031-03-01T00:00:00Z")])
    }

    @Test(arguments: [
        #"{"_id":"a","headlines":{"basic":"A"},"taxonomy":{"primary_section":{"name":"Crime"}}}"#,
        #"{"_id":"a","headlines":{"basic":"A"},"websites":{"s":{"website_section":{"name":"Crime"}}}}"#,
        #"{"id":1,"featured":0,"title":"A","subject":["Crime"]}"#,
    ])
    func aPostsSectionIsItsCategory(json: String) throws {
        #expect(try Reading(json).stories.map(\.categories) == [["Crime"]])
    }

    // MARK: Text and links

    @Test(arguments: [
        "[tweet 123]Hello.",
        "[instagram https://example.org/p]Hello.",
        "[vc_raw_html]JTND[/vc_raw_html]Hello.",
        #"<div style="display: none">A secret</div>Hello."#,
    ])
    func shortcodesAndHiddenElementsAreLeftOutOfTheBlurb(body: String) throws {
        let reading = try Reading(feed("<description><![CDATA[\(body)]]></description>"))

        #expect(reading.stories.map(\.blurb) == ["Hello."])
    }

    @Test(arguments: ["Raw <em>tag</em> here", "<![CDATA[Raw <cite>tag</cite> here]]>"])
    func aTitleKeepsTheWordsInItsMarkup(title: String) throws {
        #expect(try Reading(feed("<title>\(title)</title>")).stories.map(\.title) == ["Raw tag here"])
    }

    @Test(arguments: [("<link>www.example.org/1</link>", "www.example.org"), ("<guid>/1</guid>", "example.org")])
    func aLinkWithNoSchemeIsCompleted(link: String, host: String) throws {
        #expect(try Reading(feed(link)).stories.map(\.link?.absoluteString) == ["https://\(host)/1"])
    }

    @Test func aPostIsNotDuplicatedWhenAnotherComesToShareItsLink() throws {
        let server = try TestServer()
        let admin = try server.person(.admin)
        let first = "<title>A</title><link>https://example.org/live</link>"
        let second = "<title>B</title><link>https://example.org/live</link>"

        for version in [feed(first), feed(second, first), feed(second)] {
            try admin.runImport(["feed.xml": version], ["publish": true])
        }

        #expect(try server.liveTitles == ["A", "B"])
    }

    // MARK: Encodings

    @Test func aFileThatIsOnlyPartlyUTF8IsRefusedOrReported() throws {
        // This byte is ñ in Windows-1252, and is not valid by itself in UTF-8.
        let windowsLetter = Data([0xF1])
        let utf8Rows = Data("title,lat,lon\nCafé,39.95,-75.16\n".utf8)
        let windowsRow = windowsLetter + Data("A,39.95,-75.16\n".utf8)
        let file = utf8Rows + windowsRow + windowsLetter

        expectError("row 3") { try Reading(file) }

        let asWindows1252 = try Reading(file) { $0.encoding = "windows-1252" }
        #expect(asWindows1252.problemText.contains("some of it is UTF-8"))
    }

    @Test(arguments: [
        #"<?xml version="1.0" encoding="UTF-16"?>"#, "\u{FEFF}" + #"<?xml version="1.0" encoding="windows-1252"?>"#,
    ])
    func aDeclaredEncodingThatTheBytesRuleOutIsIgnored(declaration: String) throws {
        #expect(try Reading(declaration + feed("<title>Café</title>")).stories.map(\.title) == ["Café"])
    }
}
