import Foundation
import HereaboutsGeo
import HereaboutsImport
import HereaboutsTesting
import HereaboutsText
import Testing

@Suite struct ReadingTests {
    @Test(arguments: [
        "title,lat,lon\nA,39.95,-75.16", "Name;Latitude;Longitude\r\nA;39,95;-75,16\r\n",
        "name\tY\tX\nA\t39.95 N\t75.16 W",
        "Places, spring\n\ntitle,stop_lat,stop_lon\n\nA,39°57′N,75°9.6′W", "title,where\nA,\"39.95, -75.16\"",
        "title,shape\nA,POINT (-75.16 39.95)", "title,gps\nA,75°09'36\"W 39°57'00\"N",
        "title,lat,NS,lon,EW\nA,39.95,N,75.16,W", "title,lat,lon,link,priority\nA,39.95,-75.16,N/A,-",
        "title,location\nA,\"1 Main St\nPhiladelphia\n(39.95, -75.16)\"",
        "title,coordinates\nA,\"https://www.google.com/maps/place/A/@40.1,-75.3,17z/data=!3d39.95!4d-75.16\"",
        "title,x,y,geom\nA,2694000,236000,POINT(-75.16 39.95)",
        #"[{"name":"A","location":{"latitude":"39.95","longitude":"-75.16"}}]"#,
        #"{"result":{"records":[{"name":"A","geo_point_2d":{"lon":-75.16,"lat":39.95}}]}}"#,
        #"{"features":[{"attributes":{"NAME":"A"},"geometry":{"x":-75.16,"y":39.95}}]}"#,
        #"{"meta":{"view":{"columns":[{"fieldName":":id"},{"fieldName":"name"},{"fieldName":"shape"}]}},"data":[[7,"A","POINT (-75.16 39.95)"]]}"#,
        #"{"results":[{"title":"A","lat":39.95,"lng":-75.16}]}"#,
        #"{"type":"Feature","properties":{"name":"A"},"geometry":{"type":"Point","coordinates":["-75.16","39.95"]}}"#,
        "<kml><Folder><Placemark><name>A</name><Point><coordinates> -75.16,39.95,0 </coordinates></Point></Placemark></Folder></kml>",
        #"<gpx><wpt lat="39.95" lon="-75.16"><name>A</name></wpt></gpx>"#,
        Sample.feed("<item><title>A</title><georss:point>39.95 -75.16</georss:point></item>"),
        Sample.feed(
            "<item><title>A</title><geo:Point><geo:lat>39.95</geo:lat><geo:long>-75.16</geo:long></geo:Point></item>"),
        "<feed><entry><title>A</title><georss:where><gml:Point><gml:pos>39.95 -75.16</gml:pos></gml:Point></georss:where></entry></feed>",
        Sample.feed(Sample.post(1, "A", meta: ["geo_latitude": "39.95", "geo_longitude": "-75.16"])),
    ])
    func onePlaceReadsAlikeHoweverItIsWritten(text: String) throws {
        let reading = try Reading(text)
        #expect(reading.isHome && reading.stories.map(\.title) == ["A"], "\(reading)")
    }

    @Test func anyPositionInAnySpellingComesBackWhereItWas() throws {
        var dice = Dice(seed: 5)
        for _ in 0..<300 {
            let point = Coordinate(latitude: dice.uniform(-85...85), longitude: dice.uniform(-179...179))
            let style = dice.pick(0...4)
            let cells = zip([point.latitude, point.longitude], ["NS", "EW"]).map { degrees, compass in
                let (size, side) = (abs(degrees), String(degrees < 0 ? compass.suffix(1) : compass.prefix(1)))
                let minutes = (size - size.rounded(.down)) * 60
                return [
                    String(format: "%.6f", degrees), String(format: "%.6f", degrees).replacing(".", with: ","),
                    String(format: "%.6f ", size) + side,
                    side + String(format: " %d° %.5f'", Int(size), minutes),
                    String(format: "%d°%d′%.3f″", Int(size), Int(minutes), (minutes - minutes.rounded(.down)) * 60)
                        + side,
                ][style]
            }
            let cell = cells.joined(separator: [" ", ", ", "; "][dice.pick(0...2)])
            guard case .point(let read)? = try Position.shapes(in: cell).first else { throw FieldError(cell) }
            #expect(read.referenceDistance(to: point) < 0.5, "\(cell)")
        }
    }

    @Test(arguments: [
        ("486000", "4422000", "UTM"), ("2694000", "236000", "State Plane"), ("-8366773", "4858679", "Web Mercator"),
    ])
    func projectedCoordinatesAreNamed(x: String, y: String, name: String) throws {
        for text in ["title,x,y\nA,\(x),\(y)", "title,wkt\nA,POINT (\(x) \(y))"] {
            let reading = try Reading(text)
            #expect(
                reading.stories.isEmpty && reading.problems.joined().contains("row 2")
                    && reading.problems.joined().contains(name))
        }
    }

    @Test func polygonsKeepTheirHolesAndLinesAreReported() throws {
        let (outer, inner) = (
            "-75.17 39.94,-75.15 39.94,-75.15 39.96,-75.17 39.96", "-75.161 39.949,-75.159 39.949,-75.16 39.951"
        )
        let ring = { (text: String) in
            "<LinearRing><coordinates>\(String(text.map { $0 == " " ? "," : $0 == "," ? " " : $0 }))</coordinates></LinearRing>"
        }
        let kml = """
            <kml><Placemark><name>A</name><Polygon><outerBoundaryIs>\(ring(outer))</outerBoundaryIs><innerBoundaryIs>\(ring(inner))</innerBoundaryIs></Polygon></Placemark>
            <Placemark><name>B</name><LineString><coordinates>1,1 2,2</coordinates></LineString></Placemark></kml>
            """
        let sheet = "title;wkt\nA;POLYGON ((\(outer)), (\(inner)))\nB;LINESTRING (1 1, 2 2)"
        for data in [Data(kml.utf8), Sample.zip(["images/a.png": "", "doc.kml": kml]), Data(sheet.utf8)] {
            let reading = try Reading(data)
            let area = try #require(reading.stories.first?.places.first?.area)
            #expect(
                area.contains(.at(500)) && !area.contains(.home) && reading.problems.joined().contains("only a line"))
        }
    }

    @Test func aWorkbookGivesItsStringsNumbersDatesAndRowNumbers() throws {
        let cell = { (place: String, kind: String, value: String) in "<c r=\"\(place)\" \(kind)><v>\(value)</v></c>" }
        let header = (0..<4).map { cell(["A3", "B3", "C3", "E3"][$0], "t=\"s\"", "\($0)") }.joined()
        let book = Sample.zip([
            "xl/workbook.xml":
                #"<workbook><sheets><sheet name="Notes" r:id="a"/><sheet name="Places" r:id="b"/></sheets></workbook>"#,
            "xl/_rels/workbook.xml.rels":
                #"<Relationships><Relationship Id="a" Target="a.xml"/><Relationship Id="b" Target="/xl/b.xml"/></Relationships>"#,
            "xl/sharedStrings.xml":
                "<sst><si><t>Title</t></si><si><t>Lat</t></si><si><t>Lon</t></si><si><t>Published</t></si><si><r><t>Ca</t></r><r><t>fé</t></r></si></sst>",
            "xl/styles.xml": #"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>"#,
            "xl/a.xml":
                #"<worksheet><sheetData><row r="1"><c t="inlineStr"><is><t>Read me</t></is></c></row></sheetData></worksheet>"#,
            "xl/b.xml": """
            <worksheet><sheetData><row r="3">\(header)</row>
            <row r="4">\(cell("A4", "t=\"s\"", "4") + cell("B4", "", "39.950000000000003") + cell("C4", "", "-7.516E1") + cell("E4", "s=\"1\"", "45365"))</row>
            <row r="9">\(cell("A9", "t=\"s\"", "0") + cell("B9", "", "139") + cell("C9", "", "139"))</row></sheetData></worksheet>
            """,
        ])
        let reading = try Reading(book)
        #expect(reading.stories.map(\.title) == ["Café"] && reading.points[0].distance(to: .home) < 0.01)
        #expect(reading.stories[0].published?.iso8601.hasPrefix("2024-03-14") == true)
        #expect(reading.problems.count == 2 && reading.problems[1].contains("row 9"))
        expectError("no sheet \"Shops\"", "Places") { try Reading(book) { $0.sheet = "Shops" } }
    }

    @Test func aDateThatASpreadsheetLeftAsANumberIsStillADate() throws {
        let reading = try Reading("title,lat,lon,published\nA,39.95,-75.16,45365")
        #expect(reading.isHome && reading.stories[0].published?.iso8601.hasPrefix("2024-03-14") == true)
    }

    @Test func anAddressStandsInForUnreadableCoordinatesAndThatIsSaid() throws {
        let reading = try Reading("title,lat,lon,address\nA,39.95,75.16-,12 Main St")
        #expect(reading.doubts == [.waiting] && reading.problems.joined().contains("\"75.16-\""))
    }

    @Test func noRowIsLostToAHeader() throws {
        let pasted = try Reading("Name,Lat,Lon\nA,39.951,-75.16\nName,Lat,Lon,Category\nD,39.971,-75.16,z")
        #expect(pasted.stories.map(\.title) == ["A"] && pasted.problems.count == 2)
        #expect(try Reading("A,39.9500,-75.1600").points == [.home])
        #expect(
            try Reading("Diner,Old Hall\nB,12 Main St").problems.joined().contains("row 1: it was taken for the header")
        )
    }

    @Test func aCellThatAStoryCanDoWithoutDoesNotCostTheRow() throws {
        let reading = try Reading(
            "title,lat,lon,link,image,priority,end\nA,39.95,-75.16,example.org/a,javascript:x,High\nB,39.95,-75.16,,,,soon"
        )
        #expect(
            reading.stories.map(\.link?.absoluteString) == ["https://example.org/a"] && reading.stories[0].image == nil)
        #expect(reading.problems.map { $0.contains("was ignored") } == [true, true, false])
    }

    @Test(arguments: [
        ("address\n\"Suite 200 1500 Market St, Camden, NJ\"", "1500 Market St, Camden, NJ"),
        ("address\n#12 Pine St", "12 Pine St"),
        ("address\nRoute #1 and Oak", "Route #1 and Oak"), ("address\n5 Oak St Apt 2B", "5 Oak St"),
        ("Number,Street\n1200,Market St", "1200 Market St"),
    ])
    func anAddressLosesItsUnitAndNothingElse(text: String, line: String) throws {
        let plan = try ImportPlan([Records(name: "", data: Data(text.utf8))], options: ImportOptions())
        #expect(plan.story(at: 0) { _ in }.story?.pending.first?.address?.line == line)
    }

    @Test func aLostMinusSignOrCoordinateIsHeldEvenInASmallFile() throws {
        let rows = (0..<8).map { "T,39.9\($0),-75.16" } + ["Sign,39.95,75.16", "Half,39.95,0"]
        #expect(try Reading((["title,lat,lon"] + rows.dropFirst()).joined(separator: "\n")).doubts == [.far, .far])
    }

    @Test func aSpreadsheetOfPostsHonoursTheirSwitches() throws {
        let reading = try Reading(
            "ID,Title,Status,geo_latitude,geo_longitude,geo_public\n1,A,publish,39.95,-75.16,1\n2,B,publish,39.96,-75.16,0\n3,C,draft,39.97,-75.16,1"
        )
        #expect(reading.points == [.home] && reading.problems.count == 2)
    }

    @Test func theMappingCanBeChanged() throws {
        let text = "name,shop,a,b\nx,A,-75.1600,39.9500"
        let reading = try Reading(text) { $0.columns = [.title: "Shop", .latitude: "b", .longitude: "a"] }
        #expect(reading.isHome && reading.stories[0].title == "A")
        expectError("no column \"shob\"") { try Reading(text) { $0.columns = [.title: "shob"] } }
        expectError("no columns of latitude") { try Reading("name,price\nA,2") }
    }

    @Test func wordPressKeepsPrivateLocationsAndUnpublishedPostsOut() throws {
        let reading = try Reading(
            Sample.feed(
                Sample.post(1, "Open", meta: ["geo_latitude": "39.95", "geo_longitude": "-75.16", "geo_public": "1"]),
                Sample.post(
                    2, "Home",
                    meta: [
                        "geo_latitude": "39.96", "geo_longitude": "-75.16", "geo_address": "1 A St", "geo_public": "0",
                    ]),
                Sample.post(3, "Soon", status: "draft", meta: ["geo_latitude": "39.97", "geo_longitude": "-75.16"])))
        #expect(reading.points.count == 1 && reading.doubts.isEmpty && reading.stories[0].blurb == "About Open…")
        #expect(
            reading.problems.count == 2 && reading.problems[0].contains("geo_public")
                && reading.problems[1].contains("not published"))
    }

    @Test func entitiesAreNeverExpandedAndLinksNeverFollowed() throws {
        let other = try StandIn { _ in .init(text: "secret") }
        let mark = "<Placemark><name>&a;</name><Point><coordinates>-75.16,39.95</coordinates></Point></Placemark>"
        for entity in ["\"text\"", "SYSTEM \"\(other.address)\""] {
            expectError("XML entities") { try Reading("<!DOCTYPE kml [<!ENTITY a \(entity)>]><kml>\(mark)</kml>") }
        }
        let linked = try Reading(
            "<!DOCTYPE kml SYSTEM \"\(other.address)\"><kml><NetworkLink><Link><href>\(other.address)</href></Link></NetworkLink></kml>"
        )
        #expect(linked.problems.joined().contains("not followed") && other.requests.isEmpty)
    }

    @Test func whatIsPastALimitIsRefused() {
        expectError("larger than the limit of 256 MB") {
            try Reading(Sample.zip(["doc.kml": "<kml/>"], claiming: 257 << 20))
        }
        expectError("damaged") { try Reading(Sample.zip(["doc.kml": "<kml></kml>"], claiming: 2)) }
        expectError("neither an xlsx workbook nor a KMZ") { try Reading(Sample.zip(["a.txt": "a"])) }
        expectError("nested more than 64") { try Reading("<kml>" + String(repeating: "<a>", count: 65)) }
        expectError("more than 500 columns") { try Reading("lat,lon" + String(repeating: ",a", count: 499) + "\n1,1") }
    }

    @Test func damagedFilesNeverTrap() {
        var dice = Dice(seed: 9)
        let samples = [
            Data(Sample.feed(Sample.post(1, "A", meta: ["geo_latitude": "39.95", "geo_longitude": "-75.16"])).utf8),
            Data("title,wkt,address\nA,\"POLYGON ((0 0, 1 0, 1 1))\",\"1 A St, B, PA 1910\"\nB,39°57′N 75°9.6′W,".utf8),
            Sample.zip(["doc.kml": "<kml><Placemark><Point><coordinates>1,1</coordinates></Point></Placemark></kml>"]),
        ]
        var outcomes: Set<Bool> = []
        for _ in 0..<900 {
            var data = samples[dice.pick(0...2)]
            for _ in 0..<dice.pick(1...4) {
                data[dice.pick(0...data.count - 1)] = Array("<>&\"(),-e9 \n\0".utf8)[dice.pick(0...12)]
            }
            outcomes.insert((try? Reading(data)) == nil)
        }
        #expect(outcomes.count == 2)
    }
}
