import Foundation
import HereaboutsGeo
import HereaboutsImport
import Testing

/// The many ways in which programs say the same thing.
@Suite struct VariantTests {
    private static let record = #"{"name":"A","lat":39.95,"lon":-75.16}"#
    private static let feature =
        #"{"type":"Feature","properties":{"name":"A"},"geometry":{"type":"Point","coordinates":[-75.16,39.95]}}"#
    private static let collection = #"{"type":"FeatureCollection","features":[\#(feature)]}"#
    private static let placemark =
        #"<Placemark id="ID_0"><name>A</name><Point><coordinates>-75.16,39.95</coordinates></Point></Placemark>"#
    private static let paris = Coordinate(latitude: 48.86, longitude: 2.36)

    private func feed(_ items: String...) -> String {
        let located = items.map { "<item>\($0)<point>39.95 -75.16</point></item>" }
        return "<rss><channel><link>https://example.org/</link>\(located.joined())</channel></rss>"
    }

    // MARK: Lists

    @Test(arguments: [
        "[\(collection),\(collection)]", #"{"cafes":\#(collection),"bars":\#(collection)}"#,
        #"{"type":"umap","layers":[\#(collection),{"type":"FeatureCollection","features":[],"layers":[\#(collection)]}]}"#,
        #"{"geometry":{"type":"Point","coordinates":[-75,40]},"stops":[\#(record),\#(record)]}"#,
        #"{"layers":[{"name":"L","lat":40,"lon":-75,"markers":[\#(record),\#(record)]}]}"#,
        #"{"kinds":[{"id":1},{"id":2},{"id":3}],"places":[\#(record),\#(record)]}"#,
        #"{"_embedded":{"places":[\#(record),\#(record)]}}"#,
    ])
    func thePlacesAreFoundWhereverTheyAre(json: String) throws {
        #expect(try Reading(json).points == [.home, .home])
    }

    @Test func aListAtAnotherDepthIsNamed() throws {
        let json = #"{"places":[\#(Self.record),\#(Self.record)],"archive":{"places":[\#(Self.record)]}}"#
        #expect(try Reading(json).problems.joined().contains(#""archive.places" was left out"#))
    }

    @Test(arguments: [
        #""total_pages":4"#, #""offset":"itr/rec""#, #""@odata.nextLink":"/2""#, #""links":{"next":{"href":"/2"}}"#,
        #""paging":{"next":"/2"}"#, #""metadata":{"resultset":{"count":50}}"#, #""count":1,"next":"/2""#,
    ])
    func aPageOfMoreIsSaidToBe(paging: String) throws {
        #expect(
            try Reading(#"{"results":[\#(Self.record)],\#(paging)}"#).problems.joined().contains("one page of more"))
    }

    @Test func topoJSONIsRefusedByName() {
        expectError("TopoJSON") { try Reading(#"{"type":"Topology","objects":{},"arcs":[]}"#) }
    }

    // MARK: Positions

    @Test(arguments: [
        "name,SHAPE\nA,\"(2.36, 48.86)\"", "name,coordinates\nA,\"['2.36', '48.86']\"", "name,geometry\nA,2.36|48.86",
        "name,geometry\nA,\"list(2.36, 48.86)\"", "name,geo_point_2d\nA,\"[48.86, 2.36]\"",
        "name,INTPTLON,INTPTLAT\nA,2.360,48.860", "name,geometry.coordinates.0,geometry.coordinates.1\nA,2.360,48.860",
        #"[{"name":"A","center":[2.3600001,48.8600001]}]"#,
    ])
    func parisIsInFrance(text: String) throws {
        let point = try #require(Reading(text).points.first)
        #expect(point.distance(to: Self.paris) < 1)
    }

    @Test(arguments: [
        "title,lat,lon,position\nA,39.95,-75.16,\"40.001, -75.001\"",
        "title,location,geometry\nA,\"40.001, -75.001\",POINT(-75.16 39.95)",
        feature.replacing(#""name":"A""#, with: #""latitude":40.001,"longitude":-75.001"#),
    ])
    func aSecondPositionOfAnyKindIsNamed(text: String) throws {
        #expect(try Reading(text).problems.joined().contains("was left out, and differs"))
    }

    @Test(arguments: [
        "https://www.google.com/maps/search/39.95,-75.16/@39.9,-75.1,15z/data=!8m2!3d39.97!4d-75.13",
        "https://www.google.com/maps/place/39%C2%B057'00%22N+75%C2%B009'36%22W/@39.97,-75.19,14z",
        "https://www.waze.com/live-map/directions?to=ll.39.95%2C-75.16&from=ll.39.99,-75.21",
    ])
    func aLinksOwnPositionComesBeforeAnyOther(link: String) throws {
        #expect(try Reading("title,position\nA,\"\(link)\"").isHome)
    }

    @Test func anEarlierSearchsPinIsNotUsedForAPlaceThatHasNone() throws {
        let link =
            "https://www.google.com/maps/place/Hall/@39.9,-75.1,15z/data=!1s0x1:0x1!3d39.97!4d-75.13!3m4!1s0x2:0x2"
        #expect(try Reading("title,position\nA,\"\(link)\"").doubts == [.noPin])
    }

    @Test func aPolygonFromAPanRoundTheWorldComesBack() throws {
        let wkt = "POLYGON((284.839 39.949,284.841 39.949,284.841 39.951,284.839 39.951))"
        #expect(try Reading("title,wkt\nA,\"\(wkt)\"").isHome)
    }

    // MARK: What keeps a story from the public

    @Test(arguments: [
        ("Story status", "Published", "Draft"), ("State", "published", "withdrawn"),
        ("visibility", "public", "private"),
        ("hidden", "FALSE", "TRUE"), ("Status", "Live", "Pending review"),
    ])
    func aStatusCountsUnderAnyUsualName(column: String, live: String, other: String) throws {
        let server = try TestServer()
        let sheet = "title,lat,lon,\(column)\nA,39.95,-75.16,\(live)\nB,39.96,-75.16,\(other)"
        try server.person(.admin).bring(["a.csv": sheet], ["publish": true])
        #expect(try server.liveTitles == ["A"])
    }

    @Test func everyFolderRoundAPlacemarkCanExcludeIt() throws {
        let kml = "<kml><Folder><name>Crime</name><Folder><name>2025</name>\(Self.placemark)</Folder></Folder></kml>"
        #expect(try Reading(kml) { $0.excludedCategories = ["crime"] }.points.isEmpty)
    }

    @Test func aLinkedFileIsInTheFoldersOfItsLinkAndHasItsOwnIDs() throws {
        let link = { (name: String) in
            "<Folder><name>\(name)</name><NetworkLink><Link><href>\(name).kml</href></Link></NetworkLink></Folder>"
        }
        let layer = "<kml>\(Self.placemark)</kml>"
        let kmz = Sample.zip([
            "doc.kml": "<kml>\(link("Arts"))\(link("Food"))</kml>", "Arts.kml": layer, "Food.kml": layer,
        ])
        let categories = try Reading(kmz) { $0.columns = [.categories: "layer"] }.stories.flatMap(\.categories)
        #expect(categories.sorted() == ["Arts", "Food"])
    }

    @Test func aFoldersTimeSpanIsItsPlacemarks() throws {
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
        "[tweet 123]Hello.", "[instagram https://example.org/p]Hello.", "[vc_raw_html]JTND[/vc_raw_html]Hello.",
        #"<div style="display: none">A secret</div>Hello."#,
    ])
    func whatAPageDoesNotShowIsNoBlurb(body: String) throws {
        #expect(try Reading(feed("<description><![CDATA[\(body)]]></description>")).stories.map(\.blurb) == ["Hello."])
    }

    @Test(arguments: ["Raw <em>tag</em> here", "<![CDATA[Raw <cite>tag</cite> here]]>"])
    func aTitleKeepsTheWordsInItsMarkup(title: String) throws {
        #expect(try Reading(feed("<title>\(title)</title>")).stories.map(\.title) == ["Raw tag here"])
    }

    @Test(arguments: [("<link>www.example.org/1</link>", "www.example.org"), ("<guid>/1</guid>", "example.org")])
    func aLinkWithNoSchemeIsCompleted(link: String, host: String) throws {
        #expect(try Reading(feed(link)).stories.map(\.link?.absoluteString) == ["https://\(host)/1"])
    }

    @Test func aPostIsNotDoubledWhenAnotherComesToShareItsLink() throws {
        let server = try TestServer()
        let desk = try server.person(.admin)
        let item = { (title: String) in "<title>\(title)</title><link>https://example.org/live</link>" }
        for items in [feed(item("A")), feed(item("B"), item("A")), feed(item("B"))] {
            try desk.bring(["feed.xml": items], ["publish": true])
        }
        #expect(try server.liveTitles == ["A", "B"])
    }

    @Test func aFileWithSomeUTF8IsNeverGarbledInSilence() throws {
        let data = Data("title,lat,lon\nCafé,39.95,-75.16\n".utf8) + [0xF1] + Data("A,39.95,-75.16\n".utf8) + [0xF1]
        expectError("row 3") { try Reading(data) }
        #expect(try Reading(data) { $0.encoding = "windows-1252" }.problems.joined().contains("some of it is UTF-8"))
    }

    @Test(arguments: [
        #"<?xml version="1.0" encoding="UTF-16"?>"#, "\u{FEFF}" + #"<?xml version="1.0" encoding="windows-1252"?>"#,
    ])
    func aDeclarationThatTheBytesRuleOutIsPassedOver(declaration: String) throws {
        #expect(try Reading(declaration + feed("<title>Café</title>")).stories.map(\.title) == ["Café"])
    }
}
