import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsTesting
import HereaboutsText
import Testing

/// Importing into a site that has stories already: which story a row belongs to, and whose changes stand.
@Suite struct ReimportTests {
    private let server: TestServer
    private let admin: Client

    init() throws {
        server = try TestServer()
        admin = try server.person(.admin)
    }

    /// Every stored story, as one text to compare before and after an import.
    private func storedStories() throws -> String {
        try admin("GET /v1/stories?limit=200").text
    }

    // MARK: The source's corrections and an editor's changes

    @Test(arguments: [true, false])
    func correctionsCarryThroughAndAMovedPinStays(hasIDs: Bool) throws {
        func sheet(_ rows: String...) -> String {
            guard hasIDs else { return Sample.csv(header: "title,lat,lon,blurb", rows: rows) }
            let rowsWithIDs = rows.enumerated().map { number, row in "r\(number),\(row)" }
            return Sample.csv(header: "id,title,lat,lon,blurb", rows: rowsWithIDs)
        }
        let original = sheet("Bakery,39.95,-75.16,Old", "Libary,39.951,-75.16,Books", "Park,39.952,-75.16,Trees")
        let corrected = sheet("Bakery,39.96,-75.16,New", "Library,39.951,-75.16,Books", "Park,39.953,-75.16,Trees")

        #expect(try admin.runImport(["a.csv": original]).read("created") == "3")
        #expect(try server.liveTitles == [])

        let bakeryID = try #require(admin("GET /v1/stories?q=bakery").ids("stories").first)
        try admin.change(bakeryID) { story in
            story.places[0].area = Area(GeoCircle(center: .at(500), radiusMeters: 150))
            story.priority = 3
        }

        // The same file again changes nothing.
        let storiesBefore = try storedStories()
        let repeatReport = try admin.runImport(["a.csv": original])
        #expect(repeatReport.read("unchanged") == "3")
        #expect(repeatReport.all("revision") == [])
        #expect(try storedStories() == storiesBefore)

        let correctionReport = try admin.runImport(["a (1).csv": corrected], ["publish": true])
        #expect(correctionReport.read("created") == "0")
        #expect(correctionReport.read("changed") == "3")
        #expect(try server.liveTitles == ["Bakery", "Library", "Park"])
        #expect(try admin("GET /v1/stories?q=park").json.all("stories.places.lat") == ["39.953"])

        let bakery = try admin.story(bakeryID)
        #expect(bakery.read("blurb") == "New")
        #expect(bakery.read("priority") == "3")
        #expect(bakery.all("places.radius") == ["150"])
    }

    /// A reference model of one story: its blurb and its pin are the source's, until an editor has changed them.
    private struct ModelStory {
        let id: String
        var sourceBlurb = "b0"
        var sourceLatitude = 39.5
        var editedBlurb: String?
        var editedLatitude: Double?

        var sourceRow: String { "\(id),T,\(sourceLatitude),-75.16,\(sourceBlurb)" }
        var expectedBlurb: String { editedBlurb ?? sourceBlurb }
        var expectedLatitude: Double { editedLatitude ?? sourceLatitude }
    }

    /// Makes random edits on the server, and records them in the model.
    private func editAtRandom(_ model: inout ModelStory, round: Int, using dice: inout Dice) throws {
        if dice.chance(0.25) {
            let blurb = "b-\(round)"
            model.editedBlurb = blurb
            try admin.change(model.id) { $0.blurb = blurb }
        }
        if dice.chance(0.15) {
            let latitude = 10.5 + Double(round)
            model.editedLatitude = latitude
            try admin.change(model.id) { $0.places = [Place(id: $0.id, latitude: latitude, longitude: -75.16)] }
        }
        // A new radius does not count as moving the pin, so the model ignores it.
        if dice.chance(0.3) {
            try admin.bulk("set_radius", [model.id], value: 100 + round)
        }
    }

    @Test func theSuggestedUndoNamesATypedFolderThatTheEnvironmentWouldOverride() throws {
        let scratch = try Scratch()
        try scratch.write("a.csv", "title,lat,lon\nHall,39.95,-75.16")

        let outcome = try scratch.hereabouts(
            "import a.csv --data hereabouts-data", environment: ["HEREABOUTS_DATA": "another"])

        #expect((outcome.output + outcome.errors).contains(/undo \d+ --data hereabouts-data/))
    }

    @Test func aFieldThatIsMappedToNoColumnIsCalledSo() throws {
        let outcome = try Scratch().hereabouts("import a.csv --map title")

        #expect(outcome.errors.contains("names no column"))
    }

    @Test func aBlurbOrAPinFollowsItsSourceUntilAnEditorChangesIt() throws {
        var dice = Dice(seed: 3)
        var models = (0..<12).map { ModelStory(id: "s\($0)") }

        for round in 1...6 {
            let sheet = Sample.csv(header: "id,title,lat,lon,blurb", rows: models.map(\.sourceRow))
            try admin.runImport(["a.csv": sheet])

            for index in models.indices {
                let stored = try admin.story(models[index].id)
                #expect(stored.read("blurb") == models[index].expectedBlurb)
                #expect(stored.all("places.lat") == ["\(models[index].expectedLatitude)"])

                try editAtRandom(&models[index], round: round, using: &dice)
                if dice.chance(0.4) { models[index].sourceBlurb = "b\(round)" }
                if dice.chance(0.4) { models[index].sourceLatitude = round.isMultiple(of: 2) ? 39.5 : 40.5 }
            }
        }
    }

    @Test func unpublishingOrHidingALocationInWordPressCarriesThrough() throws {
        func export(statusOfOne: String, isLocationOfTwoPublic: Bool) -> String {
            let geoPublic = isLocationOfTwoPublic ? "1" : "0"
            return Sample.feed(
                Sample.post(1, "One", status: statusOfOne, meta: ["geo_latitude": "39.95", "geo_longitude": "-75.16"]),
                Sample.post(
                    2, "Two", meta: ["geo_latitude": "39.95", "geo_longitude": "-75.16", "geo_public": geoPublic]))
        }
        let bothPublic = export(statusOfOne: "publish", isLocationOfTwoPublic: true)
        let neitherPublic = export(statusOfOne: "private", isLocationOfTwoPublic: false)
        let onlyOnePublic = export(statusOfOne: "publish", isLocationOfTwoPublic: false)

        try admin.runImport(["export.xml": bothPublic], ["publish": true])
        #expect(try server.liveTitles == ["One", "Two"])

        try admin.runImport(["export.xml": neitherPublic], ["publish": true])
        #expect(try server.liveTitles == [])
        #expect(try admin.story("1").read("status") == "withdrawn")
        #expect(try admin.story("2").all("places") == [])

        // A spreadsheet cannot give a place to a post that hides its location.
        try admin.runImport(["export.xml": onlyOnePublic, "a.csv": "post,lat,lon\n2,39.95,-75.16"], ["publish": true])
        #expect(try server.liveTitles == ["One"])

        // The source can reverse its own withdrawal, as it just did, but not an editor's.
        try admin("POST /v1/stories/1/withdraw")
        try admin.runImport(["export.xml": onlyOnePublic], ["publish": true])
        #expect(try server.liveTitles == [])
    }

    // MARK: Recognising a row's story

    @Test func twoFilesThatNumberTheirRowsAlikeStayApart() throws {
        let murals = "id,title,lat,lon\n1,Mural,39.951,-75.16\n2,Fresco,39.952,-75.16"
        let pools = "id,title,lat,lon\n1,Pool,39.953,-75.16\n2,Lido,39.954,-75.16"
        try admin.runImport(["murals.csv": murals], ["publish": true])

        let poolsReport = try admin.runImport(["pools.csv": pools], ["publish": true])
        #expect(poolsReport.read("problems.message").contains("kept apart"))

        let correctedPools = pools.replacing("Lido,39.954", with: "Baths,39.955")
        let renamedFileReport = try admin.runImport(["swimming.csv": correctedPools])
        #expect(renamedFileReport.read("created") == "0")
        #expect(renamedFileReport.read("changed") == "1")

        #expect(try admin.runImport(["murals.csv": murals]).read("unchanged") == "2")
        #expect(try server.liveTitles == ["Baths", "Fresco", "Mural", "Pool"])
        #expect(try server.get(Coordinate.home.nearestPath).ids("places") == ["1", "2", "1", "2"])
    }

    @Test func aRowWithNoIDIsRecognisedByItsAddressOrItsTitleInARenamedFile() throws {
        try admin.runImport(["a.csv": "title,address,lat,lon\nCafe,1 Main St\nPark,,39.95,-75.16"])

        let report = try admin.runImport(["a-v2.csv": "title,address,lat,lon\nCafe Roma,1 Main St\nPark,,39.96,-75.16"])

        #expect(report.read("created") == "0")
        #expect(report.read("changed") == "2")
    }

    // MARK: Joining a spreadsheet's places to posts

    @Test func aSpreadsheetIsJoinedToPostsByIDLinkOrSlug() throws {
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

        let report = try admin.runImport(["sheet.csv": sheet, "export.xml": export], ["publish": true])

        // The sheet's last row is rejected, and the post "Budget" goes to review for want of a place.
        #expect(report.read("rows") == "9")
        #expect(report.read("placed_rows") == "7")
        #expect(report.read("review_rows") == "1")
        #expect(report.read("rejected_rows") == "1")
        #expect(report.all("problems.file") == ["sheet.csv", "export.xml"])
        #expect(report.all("problems.row").first == "6")
        #expect(try server.liveTitles == ["New Pier", "Old Mill", "Two Parks", "Two Parks"])

        // Importing either file alone changes nothing.
        let storiesBefore = try storedStories()
        try admin.runImport(["export.xml": export])
        try admin.runImport(["sheet.csv": sheet], ["columns": ["post": "Story"] as JSONValue])
        #expect(try storedStories() == storiesBefore)
        #expect(try admin.review.all("items.rows.story.title") == ["Budget"])
    }

    @Test func aJoinIsNeverMadeByChanceAndEachSheetKeepsItsPlaces() throws {
        let export = Sample.feed(Sample.post(1, "Bakery"), Sample.post(2, "School"))

        // This row's number is a post's id only by chance.
        let numberedSheet = "ID,Headline,lat,lon\n1,A mural,39.95,-75.16"
        let numberedReport = try admin.runImport(["export.xml": export, "a.csv": numberedSheet])
        #expect(numberedReport.all("files.is_joined") == ["false", "false"])
        #expect(try admin.story("1").all("places") == [])

        // The last link has a post's slug, but is to another site.
        let linkedSheet = """
            Headline,URL,lat,lon
            B,https://example.org/2020/bakery,39.951,-75.16
            B,https://example.org/2020/bakery,39.952,-75.16
            S,https://other.example/school/,39.95,-75.16
            """
        let linkedReport = try admin.runImport(["one.csv": linkedSheet])
        #expect(linkedReport.read("created") == "0")
        #expect(linkedReport.read("placed_rows") == "2")
        #expect(linkedReport.read("rejected_rows") == "1")

        // A correction of the first sheet leaves the place that a second one gave.
        try admin.runImport(["two.csv": "slug,lat,lon\nbakery,39.953,-75.16"])
        try admin.runImport(["one.csv": linkedSheet.replacing("39.952", with: "39.954")])
        #expect(try admin.story("1").all("places.lat") == ["39.951", "39.954", "39.953"])
    }

    // MARK: Undoing

    @Test func anImportIsUndoneWholeAndCanBeRedone() throws {
        try admin.runImport(["a.csv": "id,title,lat,lon\na,One,39.95,-75.16"], ["publish": true])
        // This import changes one story, adds another, and sends a third to review.
        let sheet = "id,title,lat,lon\na,Uno,39.95,-75.16\nb,Two,39.951,-75.16\nc,Zero,0,0"
        let importRevision = try admin.runImport(["a.csv": sheet], ["publish": true]).read("revision")
        #expect(try server.liveTitles == ["Two", "Uno"])
        #expect(try admin.review.all("counts.count") == ["1"])

        try admin.change("b") { $0.title = "Due" }
        #expect(try admin.editor("POST /changes/\(importRevision)/undo").fault == "409 changed_since")

        let undoRevision = try admin.undo(importRevision, isForced: true).json.read("revision")
        #expect(try server.liveTitles == ["One"])
        #expect(try admin.review.all("items") == [])
        #expect(try admin("GET /v1/stories").ids("stories") == ["a"])
        #expect(try admin.undo(importRevision).fault == "409 cannot_undo")

        try admin.undo(undoRevision)
        #expect(try server.liveTitles == ["Due", "Uno"])
        #expect(try admin.review.all("counts.count") == ["1"])
    }

    /// What an undo must put back: the review queue, and the stories' statuses and places.
    private struct SiteState: Equatable {
        let reviewSubjects: [String]
        let reviewDoubts: [String]
        let reviewRowCounts: [String]
        let statuses: [String]
        let places: [String]
    }

    private func siteState() throws -> SiteState {
        let review = try admin.review
        let list = try admin("GET /v1/stories").json
        return SiteState(
            reviewSubjects: review.all("items.subject"), reviewDoubts: review.all("items.doubt"),
            reviewRowCounts: review.all("items.count"), statuses: list.all("stories.status"),
            places: list.all("stories.places"))
    }

    /// Imports random rows, or settles the first item in review. Returns the revision, or nil if nothing changed.
    private func makeRandomChange(firstInReview subject: String?, using dice: inout Dice) throws -> String? {
        // Each is the cells address, lat and lon.
        let locations = ["1 A St,,", "2 B St,,", ",0,0", ",,", ",39.95,-75.16"]
        let storyNumbers = (0..<4).filter { _ in dice.chance(0.7) }
        let rows = storyNumbers.map { "s\($0),T," + locations[dice.pick(0...locations.count - 1)] }

        let importsRows = subject == nil || dice.chance(0.5)
        if importsRows {
            let sheet = Sample.csv(header: "id,title,address,lat,lon", rows: rows)
            let report = try admin.runImport(["a.csv": sheet], ["publish": dice.chance(0.3)])
            return report["revision"]?.text
        }
        let action = dice.chance(0.6) ? "place" : "dismiss"
        let answer = try admin.editor("POST /review/\(action)", ["subject": subject, "lat": 39.96, "lon": -75.16])
        return answer.json["revision"]?.text
    }

    @Test func undoingAnyRunOfChangesInTurnPutsTheQueueBackEachTime() throws {
        var dice = Dice(seed: 8)
        var history: [(revision: String, stateBefore: SiteState)] = []

        // Each change is undone and redone at once.
        for _ in 0..<24 {
            let before = try siteState()
            let revision = try makeRandomChange(firstInReview: before.reviewSubjects.first, using: &dice)
            guard let revision else { continue }
            let after = try siteState()

            let undoRevision = try admin.undo(revision).json.read("revision")
            #expect(try siteState() == before)

            let redoRevision = try admin.undo(undoRevision).json.read("revision")
            #expect(try siteState() == after)
            history.append((redoRevision, before))
        }

        for change in history.reversed() {
            try admin.undo(change.revision, isForced: true)
            #expect(try siteState() == change.stateBefore)
        }
    }

    // MARK: Rows in review

    @Test func anAddressTooLongToIndexStillWaitsForReview() throws {
        var dice = Dice(seed: 1)
        // Random Chinese characters take three bytes each, and do not compress.
        func longCell() -> String {
            let scalars = (0..<300).compactMap { _ in UnicodeScalar(dice.pick(0x4E00...0x9000)) }
            return String(scalars.map(Character.init))
        }
        let addressCells = (0..<5).map { _ in longCell() }.joined(separator: ",")

        try admin.runImport(["a.csv": "title,address,city,state,zip,country\nA,\(addressCells)"])

        #expect(try admin.review.all("counts.count") == ["1"])
    }

    @Test func placingAnAddressByHandPublishesNothingSensitiveAndLastsOnlyWhileTheRowHasThatAddress() throws {
        try admin.runImport(["a.csv": "id,title,address\na,A,City Hall\nb,B,City Hall"], ["publish": true])
        try admin.change("b") { $0.categories = ["crime"] }

        try admin.editor("POST /review/place", ["subject": "city hall", "lat": 39.95, "lon": -75.16])
        #expect(try server.liveTitles == ["A"])

        try admin.runImport(["a.csv": "id,title,address\na,A,4000 Walnut St\nb,B,City Hall"])
        #expect(try admin.review.all("items.address") == ["4000 Walnut St"])

        // With its first address back but in an excluded category, the story is withdrawn.
        let advert = "id,title,address,category\na,A,City Hall,Ads"
        let report = try admin.runImport(["a.csv": advert], ["exclude_categories": ["ads"]])
        #expect(report.read("withdrawn") == "1")
    }

    // MARK: An import's options and limits

    @Test func unsuitableStoriesAreLeftOutOrKeptAsDrafts() throws {
        let sheet = """
            id,title,lat,lon,category,published
            a,Fair,39.95,-75.16,arts,2025-01-01
            b,Arrest,39.95,-75.16,Crime,2025-01-01
            c,Ancient,39.95,-75.16,arts,2010-01-01
            d,Advert,39.95,-75.16,Sponsored,2025-01-01
            """
        let options: JSONValue = [
            "publish": true,
            "exclude_categories": ["sponsored"],
            "since": "2020-01-01T00:00:00Z",
            "expires": Date.noon + 60,
        ]

        let report = try admin.runImport(["a.csv": sheet], options)
        #expect(report.read("created") == "2")
        #expect(report.read("rejected_rows") == "2")
        #expect(try server.liveTitles == ["Fair"])

        // The arrest is a draft, since crime is a sensitive category. A bulk action does not publish it either.
        let bulkResult = try admin.editor("POST /bulk", ["action": "publish", "ids": ["b"]]).json
        #expect(bulkResult.read("changed") == "0")
        #expect(bulkResult.read("skipped.count") == "1")

        // The fair expires.
        server.pass(seconds: 61)
        #expect(try server.liveTitles == [])
    }

    private func startUpload(ofBytes size: Int) throws -> Answer {
        let file: JSONValue = ["name": "a.csv", "size": size]
        return try admin.editor("POST /imports", ["files": [file]])
    }

    @Test func anUploadOfMoreThan256MebibytesIsRefused() throws {
        let limitBytes = 256 * 1024 * 1024

        #expect(try startUpload(ofBytes: limitBytes + 1).fault == "413 too_large files")
    }

    @Test func anUploadIsHeldToItsStatedSizeAndNeedsADryRun() throws {
        let id = try startUpload(ofBytes: 4).json.read("id")

        #expect(try admin.editor("PUT /imports/\(id)/files/0", bytes: Array("12345".utf8)).status == 413)
        #expect(try admin.editor("POST /imports/\(id)/run").fault == "409 conflict")

        try admin.editor("POST /imports/\(id)/check")
        let isMissingFileReported = try eventually {
            try admin.editor("GET /imports/\(id)").json.read("report.failure").contains("not uploaded whole")
        }
        #expect(isMissingFileReported)
    }
}
