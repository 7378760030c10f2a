import Foundation
import HereaboutsImport
import HereaboutsTesting
import Testing

/// Files that are damaged, too large, or made to reach outside themselves.
@Suite struct HostileFileTests {
    // MARK: Reaching outside the file

    @Test func aFileThatDeclaresAnEntityIsRefused() throws {
        let otherSite = try StandIn { _ in .init(text: "secret") }
        let placemark = "<Placemark><name>&a;</name><Point><coordinates>-75.16,39.95</coordinates></Point></Placemark>"

        for definition in ["\"text\"", "SYSTEM \"\(otherSite.address)\""] {
            let kml = "<!DOCTYPE kml [<!ENTITY a \(definition)>]><kml>\(placemark)</kml>"
            expectError("XML entities") { try Reading(kml) }
        }
        #expect(otherSite.requests.isEmpty)
    }

    @Test func linksToOtherSitesAreNeverFollowed() throws {
        let otherSite = try StandIn { _ in .init(text: "secret") }

        let reading = try Reading(
            """
            <!DOCTYPE kml SYSTEM "\(otherSite.address)">
            <kml><NetworkLink><Link><href>\(otherSite.address)</href></Link></NetworkLink></kml>
            """)

        #expect(reading.problemText.contains("not followed"))
        #expect(otherSite.requests.isEmpty)
    }

    // MARK: Limits

    @Test func anArchiveThatUnpacksPastTheLimitIsRefused() {
        let archive = Sample.zip(["doc.kml": "<kml/>"], claiming: 257 * 1024 * 1024)

        expectError("larger than the limit of 256 MB") { try Reading(archive) }
    }

    @Test func anArchiveThatUnderstatesItsSizeIsRefused() {
        expectError("damaged") { try Reading(Sample.zip(["doc.kml": "<kml></kml>"], claiming: 2)) }
    }

    @Test func anArchiveOfNoKnownFormatIsRefused() {
        expectError("neither an xlsx workbook nor a KMZ") { try Reading(Sample.zip(["a.txt": "a"])) }
    }

    @Test func xmlThatIsNestedTooDeeplyIsRefused() {
        expectError("nested more than 64") { try Reading("<kml>" + String(repeating: "<a>", count: 65)) }
    }

    @Test func aTableWithTooManyColumnsIsRefused() {
        let header = "lat,lon" + String(repeating: ",a", count: 499)

        expectError("more than 500 columns") { try Reading(header + "\n1,1") }
    }

    // MARK: Damage

    @Test func damagedFilesAreReadOrRefusedAndNeverTrap() {
        let files = [
            Data(Sample.feed(Sample.post(1, "A", meta: ["geo_latitude": "39.95", "geo_longitude": "-75.16"])).utf8),
            Data("title,wkt,address\nA,\"POLYGON ((0 0, 1 0, 1 1))\",\"1 A St, B, PA 1910\"\nB,39°57′N 75°9.6′W,".utf8),
            Sample.zip(["doc.kml": "<kml><Placemark><Point><coordinates>1,1</coordinates></Point></Placemark></kml>"]),
        ]
        let attemptCount = 900
        var dice = Dice(seed: 9)

        var refusedCount = 0
        for _ in 0..<attemptCount {
            let file = files[dice.pick(0...files.count - 1)]
            if (try? Reading(damaging(file, with: &dice))) == nil { refusedCount += 1 }
        }

        // Both outcomes must occur, or the damage was too slight or too heavy to test much.
        #expect(refusedCount > 0)
        #expect(refusedCount < attemptCount)
    }

    /// Overwrites a few bytes with ones that mean something to the parsers.
    private func damaging(_ file: Data, with dice: inout Dice) -> Data {
        let significantBytes = Array("<>&\"(),-e9 \n\0".utf8)
        var damaged = file
        for _ in 0..<dice.pick(1...4) {
            damaged[dice.pick(0...damaged.count - 1)] = significantBytes[dice.pick(0...significantBytes.count - 1)]
        }
        return damaged
    }
}
