import HereaboutsGeo
import HereaboutsTesting
import Testing

/// Known places, written in each format's different shapes, come back as they were.
@Suite struct RoundTripTests {
    private static let titles = [
        "Tile mural", "Café Señorita", "Fish & chips", #"The "Bell", again"#, "壁画; 駅前", "1 < 2",
    ]

    /// Most have a position. The first always has, since a file with none is refused.
    private func rows(_ dice: inout Dice) -> [PlaceWriter.Row] {
        (0..<dice.pick(2...9)).map { number in
            let title = Self.titles[dice.pick(0...Self.titles.count - 1)] + " no. \(number)"
            let point = Coordinate(latitude: dice.uniform(39.9...40), longitude: dice.uniform(-75.2 ... -75.1))
            let isSound = number == 0 || dice.chance(0.8)
            let fault: PlaceWriter.Row.Position = dice.chance(0.5) ? .blank : .unreadable
            return PlaceWriter.Row(title: title, position: isSound ? .point(point) : fault)
        }
    }

    @Test(arguments: PlaceWriter.Format.allCases) func everyRowIsPlacedInReviewOrNamed(format: PlaceWriter.Format)
        throws
    {
        for seed: UInt64 in 1...30 {
            var dice = Dice(seed: seed)
            let rows = rows(&dice)
            var writer = PlaceWriter(dice: dice)

            let reading = try Reading(writer.write(rows, as: format))

            let placed = reading.stories.filter { !$0.places.isEmpty }
            let sound = rows.filter { $0.point != nil }
            #expect(Set(placed.map(\.title)) == Set(sound.map(\.title)), "seed \(seed)")
            for story in placed {
                let written = try #require(sound.first { $0.title == story.title }?.point, "seed \(seed)")
                #expect(story.places.count == 1, "seed \(seed)")
                #expect(story.places[0].area.bounds.center.distance(to: written) < 0.1, "seed \(seed)")
            }
            let accountedFor = placed.count + reading.doubts.count + reading.rejectedCount
            #expect(accountedFor == rows.count, "seed \(seed): \(reading.problems)")
        }
    }
}
