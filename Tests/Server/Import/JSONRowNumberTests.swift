import Foundation
import HereaboutsImport
import Testing

/// The numbers by which an import's messages name the records of a JSON file.
@Suite struct JSONRowNumberTests {
    private func rowNumbers(in text: String) throws -> [Int] {
        try Records(name: "file", data: Data(text.utf8)).rows.map(\.cells.line)
    }

    @Test func postsHaveTheirOwnLinesBesideOtherListsOfTheSameLength() throws {
        let otherLists = (1...20).map { #""list\#($0)": [1, 2],"# }.joined()
        let feed = """
            {"version": "https://jsonfeed.org/version/1.1", \(otherLists) "items": [
            {"id": "a", "title": "A"},

            {"id": "b", "title": "B"}]}
            """

        #expect(try rowNumbers(in: feed) == [2, 4])
    }

    @Test func aLonePostDoesNotTakeTheLineOfAListInsideIt() throws {
        let post = """
            {"id": 7, "title": {"rendered": "A"},
            "categories": [5]}
            """

        #expect(try rowNumbers(in: post) == [1])
    }

    @Test func aRecordOfAGeoJSONSequenceMayTakeSeveralLines() throws {
        let record = """
            \u{1E}{
            "type": "Feature", "geometry": {"type": "Point", "coordinates": [-75.16, 39.95]}
            }

            """

        #expect(try rowNumbers(in: record + record) == [1, 4])
    }
}
