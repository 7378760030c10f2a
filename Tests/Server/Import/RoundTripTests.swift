import HereaboutsGeo
import HereaboutsTesting
import Testing

/// Known places, written in each format's different shapes, come back as they were.
@Suite struct RoundTripTests {
    /// Titles with characters that one format or another must escape or quote.
    private static let titles = [
        "Tile mural", "Café Señorita", "Fish & chips", #"The "Bell", again"#, "壁画; 駅前", "1 < 2",
    ]

    /// Most rows have a position. The first always has, since a file with none is refused.
    private func randomRows(using dice: inout Dice) -> [PlaceWriter.Row] {
        let rowCount = dice.pick(2...9)
        return (0..<rowCount).map { number in
            let title = Self.titles[dice.pick(0...Self.titles.count - 1)] + " no. \(number)"
            let point = Coordinate(latitude: dice.uniform(39.9...40), longitude: dice.uniform(-75.2 ... -75.1))
            let hasPosition = number == 0 || dice.chance(0.8)
            let badPosition: PlaceWriter.Row.Position = dice.chance(0.5) ? .blank : .unreadable
            return PlaceWriter.Row(title: title, position: hasPosition ? .point(point) : badPosition)
        }
    }

    @Test(arguments: PlaceWriter.Format.allCases)
    func everyRowIsPlacedSentToReviewOrRejected(format: PlaceWriter.Format) throws {
        for seed: UInt64 in 1...30 {
            var dice = Dice(seed: seed)
            let rows = randomRows(using: &dice)
            var writer = PlaceWriter(dice: dice)

            let reading = try Reading(writer.write(rows, as: format))

            let placedStories = reading.stories.filter { !$0.places.isEmpty }
            let rowsWithPosition = rows.filter { $0.point != nil }
            #expect(Set(placedStories.map(\.title)) == Set(rowsWithPosition.map(\.title)), "seed \(seed)")

            for story in placedStories {
                let row = rowsWithPosition.first { $0.title == story.title }
                let writtenPoint = try #require(row?.point, "seed \(seed)")
                #expect(story.places.count == 1, "seed \(seed)")
                #expect(story.places[0].area.bounds.center.distance(to: writtenPoint) < 0.1, "seed \(seed)")
            }

            let rowsAccountedFor = placedStories.count + reading.doubts.count + reading.rejectedCount
            #expect(rowsAccountedFor == rows.count, "seed \(seed): \(reading.problems)")
        }
    }
}
