import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsTesting
import HereaboutsText
import Testing

@Suite struct ReimportTests {
    private let server: TestServer
    private let desk: Client

    init() throws {
        server = try TestServer()
        desk = try server.person(.admin)
    }

    private var everything: String { get throws { try desk("GET /v1/stories?limit=200").text } }

    @Test(arguments: [true, false])
    func correctionsCarryThroughAndAMovedPinStays(hasIDs: Bool) throws {
        let sheet = { (rows: [String]) in
            ([(hasIDs ? "id," : "") + "title,lat,lon,blurb"] + rows.enumerated().map { (hasIDs ? "r\($0)," : "") + $1 })
                .joined(separator: "\n")
        }
        let first = sheet(["Bakery,39.95,-75.16,Old", "Libary,39.951,-75.16,Books", "Park,39.952,-75.16,Trees"])
        #expect(try desk.bring(["a.csv": first]).read("created") == "3" && server.liveTitles == [])
        let bakery = try desk("GET /v1/stories?q=bakery").ids("stories")[0]
        try desk.change(bakery) {
            ($0.places[0].area, $0.priority) = (Area(GeoCircle(center: .at(500), radiusMeters: 150)), 3)
        }
        let before = try everything
        #expect(try desk.bring(["a.csv": first]).read("unchanged revision") == "3" && everything == before)

        let second = sheet(["Bakery,39.96,-75.16,New", "Library,39.951,-75.16,Books", "Park,39.953,-75.16,Trees"])
        #expect(try desk.bring(["a (1).csv": second], ["publish": true]).read("created changed") == "0 3")
        #expect(try server.liveTitles == ["Bakery", "Library", "Park"])
        #expect(try desk.story(bakery).read("blurb priority places.radius") == "New 3 150")
        #expect(try desk("GET /v1/stories?q=park").json.read("stories.places.lat") == "39.953")
    }

    /// The reference: a blurb or a pin is the source's, until an editor has changed it.
    @Test func anyRunOfImportsAndEditsEndsAsTheRuleSays() throws {
        var dice = Dice(seed: 3)
        var source = (0..<12).map { _ in (blurb: 0, lat: 39) }
        var (expected, moved) = (source, Set<Int>())
        var reworded = Set<Int>()
        for round in 1...6 {
            let rows = source.enumerated().map { "s\($0),T,\($1.lat).5,-75.16,b\($1.blurb)" }
            try desk.bring(["a.csv": (["id,title,lat,lon,blurb"] + rows).joined(separator: "\n")])
            for index in source.indices {
                #expect(
                    try desk.story("s\(index)").read("blurb places.lat")
                        == "b\(expected[index].blurb) \(expected[index].lat).5")
                if dice.chance(0.25) {
                    expected[index].blurb = -round
                    reworded.insert(index)
                    try desk.change("s\(index)") { $0.blurb = "b\(-round)" }
                }
                if dice.chance(0.15) {
                    (expected[index].lat, _) = (10 + round, moved.insert(index))
                    try desk.change("s\(index)") {
                        $0.places = [Place(id: $0.id, latitude: 10.5 + Double(round), longitude: -75.16)]
                    }
                }
                // Another size is no move.
                if dice.chance(0.3) {
                    try desk.editor("POST /bulk", ["action": "set_radius", "value": 100 + round, "ids": ["s\(index)"]])
                }
                if dice.chance(0.4) { source[index].blurb = round }
                if !reworded.contains(index) { expected[index].blurb = source[index].blurb }
                if dice.chance(0.4) { source[index].lat = 39 + round % 2 }
                if !moved.contains(index) { expected[index].lat = source[index].lat }
            }
        }
    }

    @Test func anAddressTooLongToIndexStillWaitsForReview() throws {
        var dice = Dice(seed: 1)
        let part = {
            String((0..<300).compactMap { _ in UnicodeScalar(dice.pick(0x4E00...0x9000)).map(Character.init) })
        }
        try desk.bring([
            "a.csv": "title,address,city,state,zip,country\nA," + (0..<5).map { _ in part() }.joined(separator: ",")
        ])
        #expect(try desk.review.read("counts.count") == "1")
    }

    @Test func aBatchIsUndoneWholeAndCanBeRedone() throws {
        try desk.bring(["a.csv": "id,title,lat,lon\na,One,39.95,-75.16"], ["publish": true])
        let batch = try desk.bring(
            ["a.csv": "id,title,lat,lon\na,Uno,39.95,-75.16\nb,Two,39.951,-75.16\nc,Zero,0,0"], ["publish": true]
        ).read("revision")
        #expect(try server.liveTitles == ["Two", "Uno"] && desk.review.read("counts.count") == "1")
        try desk.change("b") { $0.title = "Due" }
        #expect(try desk.editor("POST /changes/\(batch)/undo").fault == "409 changed_since")
        let undo = try desk.editor("POST /changes/\(batch)/undo", ["force": true]).json.read("revision")
        #expect(
            try server.liveTitles == ["One"] && desk.review.all("items") == []
                && desk("GET /v1/stories").ids("stories") == ["a"])
        #expect(try desk.editor("POST /changes/\(batch)/undo").fault == "409 cannot_undo")
        try desk.editor("POST /changes/\(undo)/undo")
        #expect(try server.liveTitles == ["Due", "Uno"] && desk.review.read("counts.count") == "1")
    }

    @Test func aSpreadsheetIsJoinedToPostsByIdAddressOrSlug() throws {
        let export = Sample.feed(
            Sample.post(11, "Old Mill"), Sample.post(12, "New Pier"), Sample.post(13, "Two Parks"),
            Sample.post(14, "Budget"))
        let sheet = """
            Story,Lat,Long
            11,39.951,-75.16
            HTTP://example.org/2020/new-pier?utm_source=x#top,39.952,-75.16
            two-parks,39.953,-75.16
            https://example.org/?p=13,39.954,-75.16
            no-such-post,39.955,-75.16
            """
        let report = try desk.bring(["sheet.csv": sheet, "export.xml": export], ["publish": true])
        #expect(report.read("rows placed_rows review_rows rejected_rows") == "9 7 1 1")
        #expect(report.read("problems.file problems.row").hasPrefix("sheet.csv export.xml 6"))
        #expect(try server.liveTitles == ["New Pier", "Old Mill", "Two Parks", "Two Parks"])
        let before = try everything
        try desk.bring(["export.xml": export])
        try desk.bring(["sheet.csv": sheet], ["columns": ["post": "Story"] as JSONValue])
        #expect(try everything == before && desk.review.all("items.rows.story.title") == ["Budget"])
    }

    @Test func unpublishingOrHidingALocationInWordPressCarriesThrough() throws {
        let export = { (status: String, isPublic: String) in
            Sample.feed(
                Sample.post(1, "One", status: status, meta: ["geo_latitude": "39.95", "geo_longitude": "-75.16"]),
                Sample.post(
                    2, "Two", meta: ["geo_latitude": "39.95", "geo_longitude": "-75.16", "geo_public": isPublic]))
        }
        try desk.bring(["export.xml": export("publish", "1")], ["publish": true])
        #expect(try server.liveTitles == ["One", "Two"])
        try desk.bring(["export.xml": export("private", "0")], ["publish": true])
        #expect(
            try server.liveTitles == [] && desk.story("1").read("status") == "withdrawn"
                && desk.story("2").all("places") == [])
        try desk.bring(
            ["export.xml": export("publish", "0"), "a.csv": "post,lat,lon\n2,39.95,-75.16"], ["publish": true])
        #expect(try server.liveTitles == ["One"])
        try desk("POST /v1/stories/1/withdraw")
        try desk.bring(["export.xml": export("publish", "0")], ["publish": true])
        #expect(try server.liveTitles == [])
    }

    @Test func twoFilesThatNumberTheirRowsAlikeStayApart() throws {
        let (murals, pools) = (
            "id,title,lat,lon\n1,Mural,39.951,-75.16\n2,Fresco,39.952,-75.16",
            "id,title,lat,lon\n1,Pool,39.953,-75.16\n2,Lido,39.954,-75.16"
        )
        try desk.bring(["murals.csv": murals], ["publish": true])
        #expect(try desk.bring(["pools.csv": pools], ["publish": true]).read("problems.message").contains("kept apart"))
        #expect(
            try desk.bring(["swimming.csv": pools.replacing("Lido,39.954", with: "Baths,39.955")]).read(
                "created changed") == "0 1")
        #expect(
            try desk.bring(["murals.csv": murals]).read("unchanged") == "2"
                && server.liveTitles == ["Baths", "Fresco", "Mural", "Pool"])
        #expect(try server.get(Coordinate.home.nearestPath).ids("places") == ["1", "2", "1", "2"])
    }

    @Test func aRowWithNoIdIsKnownByItsAddressAndInARenamedFile() throws {
        try desk.bring(["a.csv": "title,address,lat,lon\nCafe,1 Main St\nPark,,39.95,-75.16"])
        #expect(
            try desk.bring(["a-v2.csv": "title,address,lat,lon\nCafe Roma,1 Main St\nPark,,39.96,-75.16"]).read(
                "created changed") == "0 2")
    }

    @Test func aJoinIsNeverMadeByChanceAndEachSheetKeepsItsPlaces() throws {
        let export = Sample.feed(Sample.post(1, "Bakery"), Sample.post(2, "School"))
        let numbered = try desk.bring(["export.xml": export, "a.csv": "ID,Headline,lat,lon\n1,A mural,39.95,-75.16"])
        #expect(try numbered.read("files.is_joined") == "false false" && desk.story("1").all("places") == [])
        let first =
            "Headline,URL,lat,lon\nB,https://example.org/2020/bakery,39.951,-75.16\nB,https://example.org/2020/bakery,39.952,-75.16\nS,https://other.example/school/,39.95,-75.16"
        #expect(try desk.bring(["one.csv": first]).read("created placed_rows rejected_rows") == "0 2 1")
        try desk.bring(["two.csv": "slug,lat,lon\nbakery,39.953,-75.16"])
        try desk.bring(["one.csv": first.replacing("39.952", with: "39.954")])
        #expect(try desk.story("1").read("places.lat") == "39.951 39.954 39.953")
    }

    @Test func undoingAnyRunOfChangesInTurnPutsTheQueueBackEachTime() throws {
        var dice = Dice(seed: 8)
        let state = {
            try self.desk.review.read("items.subject items.doubt items.count")
                + self.desk("GET /v1/stories").json.read("stories.status stories.places")
        }
        var trail: [(revision: String, before: String)] = []
        for _ in 0..<24 {
            let (before, subjects) = (try state(), try desk.review.all("items.subject"))
            let rows = (0..<4).filter { _ in dice.chance(0.7) }.map {
                "s\($0),T," + ["1 A St,,", "2 B St,,", ",0,0", ",,", ",39.95,-75.16"][dice.pick(0...4)]
            }
            let answer =
                subjects.isEmpty || dice.chance(0.5)
                ? try desk.bring(
                    ["a.csv": (["id,title,address,lat,lon"] + rows).joined(separator: "\n")],
                    ["publish": dice.chance(0.3)])
                : try desk.editor(
                    "POST /review/\(dice.chance(0.6) ? "place" : "dismiss")",
                    ["subject": subjects[0], "lat": 39.96, "lon": -75.16]
                ).json
            guard let revision = answer["revision"]?.text else { continue }
            let after = try state()
            let undo = try desk.editor("POST /changes/\(revision)/undo").json.read("revision")
            #expect(try state() == before)
            trail.append((try desk.editor("POST /changes/\(undo)/undo").json.read("revision"), before))
            #expect(try state() == after)
        }
        for step in trail.reversed() {
            try desk.editor("POST /changes/\(step.revision)/undo", ["force": true])
            #expect(try state() == step.before)
        }
    }

    @Test func aFixDoesNotOutliveItsAddressAndPublishesNothingSensitive() throws {
        try desk.bring(["a.csv": "id,title,address\na,A,City Hall\nb,B,City Hall"], ["publish": true])
        try desk.change("b") { $0.categories = ["crime"] }
        try desk.editor("POST /review/place", ["subject": "city hall", "lat": 39.95, "lon": -75.16])
        #expect(try server.liveTitles == ["A"])
        try desk.bring(["a.csv": "id,title,address\na,A,4000 Walnut St\nb,B,City Hall"])
        #expect(try desk.review.all("items.address") == ["4000 Walnut St"])
        #expect(
            try desk.bring(["a.csv": "id,title,address,category\na,A,City Hall,Ads"], ["exclude_categories": ["ads"]])
                .read("withdrawn") == "1")
    }

    @Test func unsuitableStoriesAreLeftOutOrKeptAsDrafts() throws {
        let sheet = """
            id,title,lat,lon,category,published
            a,Fair,39.95,-75.16,arts,2025-01-01
            b,Arrest,39.95,-75.16,Crime,2025-01-01
            c,Ancient,39.95,-75.16,arts,2010-01-01
            d,Advert,39.95,-75.16,Sponsored,2025-01-01
            """
        let options: JSONValue = [
            "publish": true, "exclude_categories": ["sponsored"], "since": "2020-01-01T00:00:00Z",
            "expires": Date.noon + 60,
        ]
        #expect(
            try desk.bring(["a.csv": sheet], options).read("created rejected_rows") == "2 2"
                && server.liveTitles == ["Fair"])
        #expect(
            try desk.editor("POST /bulk", ["action": "publish", "ids": ["b"]]).json.read("changed skipped.count")
                == "0 1")
        server.pass(seconds: 61)
        #expect(try server.liveTitles == [])
    }

    @Test func anUploadIsHeldToItsStatedSizeAndNeedsADryRun() throws {
        let start = { (size: Int) in
            try desk.editor("POST /imports", ["files": [["name": "a.csv", "size": size] as JSONValue]])
        }
        #expect(try start((256 << 20) + 1).fault == "413 too_large files")
        let id = try start(4).json.read("id")
        #expect(try desk.editor("PUT /imports/\(id)/files/0", bytes: Array("12345".utf8)).status == 413)
        #expect(try desk.editor("POST /imports/\(id)/run").fault == "409 conflict")
        try desk.editor("POST /imports/\(id)/check")
        #expect(
            try eventually {
                try desk.editor("GET /imports/\(id)").json.read("report.failure").contains("not uploaded whole")
            })
    }
}
