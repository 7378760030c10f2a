import Foundation
import HereaboutsFormats
import HereaboutsModel
import HereaboutsText
import HereaboutsWire
import Testing

/// Tours in a file of places, and the order of their stops in tiles.
@Suite struct TourFileTests {
    private static let csv = """
        story,tour,title,place_title,audio,lat,lon
        walk,Yes,A walk,Gate,https://example.org/gate.mp3,2,1
        other,,Other,Ignored,,5,5
        walk,,Well,,,1,1
        """
    private static let geoJSON = """
        [{"type": "Feature", "geometry": {"type": "Point", "coordinates": [1, 2]}, "properties":
           {"story": "walk", "tour": true, "title": "A walk", "place_title": "Gate",
            "audio": "https://example.org/gate.mp3"}},
         {"type": "Feature", "geometry": {"type": "Point", "coordinates": [5, 5]}, "properties":
           {"story": "other", "tour": false, "title": "Other", "place_title": "Ignored"}},
         {"type": "Feature", "geometry": {"type": "Point", "coordinates": [1, 1]}, "properties":
           {"story": "walk", "title": "Well"}}]
        """

    @Test(arguments: [csv, geoJSON])
    func aToursRowsAreItsStopsInOrder(text: String) throws {
        let stories = try PlaceList(TextFile(text, .utf8)).stories

        #expect(stories.map(\.isTour) == [true, false])
        #expect(stories.map(\.title) == ["A walk", "Other"])
        #expect(stories.flatMap(\.places).map(\.title) == ["Gate", "Well", nil])
        #expect(stories[0].places.map(\.audio?.lastPathComponent) == ["gate.mp3", nil])
    }

    @Test func aBadAddressOfAudioInATourNamesItsRow() {
        let text = "story,tour,audio,lat,lon\nwalk,true,,1,1\nwalk,,gate.mp3,2,1"
        let error = #expect(throws: InputError.self) { try PlaceList(TextFile(text, .utf8)) }
        #expect(error?.row == 3)
        #expect(error?.message.contains("audio") == true)
    }

    @Test func aFileMayHaveColumnsOfTheseNamesForItsOwnPurposes() throws {
        let stories = try PlaceList(TextFile("tour,audio,lat,lon\nGhost walk,none,1,1", .utf8)).stories
        #expect(stories.map(\.isTour) == [false])
    }

    @Test func thePartsOfATourAreJoinedInTheOrderOfItsStops() {
        let tour = Story.tour(0, 100, 200).numberingStops { _ in true }
        let parts = [2, 0, 1].map { index in
            var part = tour
            part.places = [tour.places[index]]
            return part
        }
        #expect(!parts[0].hasEveryStop)
        #expect(TilePage.merge(parts) == [tour])
    }
}
