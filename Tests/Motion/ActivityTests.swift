import Foundation
import HereaboutsModel
import HereaboutsMotion
import HereaboutsTesting
import Testing

@MainActor @Suite struct ActivityTests {
    @Test func swiftAgreesWithTheTrainingScript() throws {
        let path = Checkout.path("Tests/Fixtures/activity-model.json")
        let fixture = try JSONDecoder().decode(
            [String: [[Double]]].self, from: Data(contentsOf: URL(fileURLWithPath: path)))
        let (samples, features, odds) = (
            try #require(fixture["samples"]), try #require(fixture["features"]), try #require(fixture["probabilities"])
        )
        var (resampler, ticks) = (Resampler(at: samples[0][0], SIMD3(samples[0][1...])), [SIMD3<Double>]())
        for row in samples.dropFirst() { resampler.add(at: row[0], SIMD3(row[1...])) { ticks.append($0) } }
        #expect(features.count > 5)
        for (number, expected) in features.enumerated() {
            let values = Features(Array(ticks.dropFirst(number * Features.hop).prefix(Features.window))).values
            #expect(values.count == expected.count && zip(values, expected).allSatisfy { abs($0 - $1) < 1e-4 })
            #expect((0..<5).allSatisfy { abs(Classifier.shipped.odds(of: values)[$0] - odds[number][$0]) < 1e-3 })
        }
    }

    /// The reference is the rhythm that made the samples.
    @Test(arguments: 1...8) func anyRateOrientationAndPaceGivesTheSameStory(seed: Int) throws {
        var dice = Dice(seed: UInt64(seed))
        let (rate, hertz) = ([15.0, 20, 50, 200][seed % 4], dice.uniform(1.4...2.1))
        let body = Body(rate: rate, turn: SIMD2(dice.uniform(0...7), dice.uniform(0...7))).rest(15).walk(
            40, hertz: hertz
        ).run(20).rest(15)
        let motion = AccelerometerMotion(body)
        #expect(try motion.story == ["stationary", "walking", "running", "stationary"])
        let (found, taken) = (try motion.total.count, Int(40 * hertz) + 56)
        // The 2.5 seconds in which the gait changes may be lost.
        #expect((taken - 8...taken + 4).contains(found))
    }

    @Test func aRideHasNoStepsAndOutlastsARedLight() throws {
        let motion = AccelerometerMotion(Body(rate: 20).walk(20).ride(120).rest(40).ride(60).walk(30))
        #expect(
            try motion.story == ["walking", "automotive", "walking"]
                && motion.steps(from: .noon + 25, to: .noon + 235).count == 0)
        #expect(try motion.activities(from: .noon + 160, to: .noon + 160).map(\.flags) == [[.automotive, .stationary]])
    }

    @Test func tooLittleDataIsUnknown() throws {
        var body = Body().walk(20).gap(30).walk(3).gap(5).walk(20)
        body.rate = 4
        let motion = AccelerometerMotion(body.walk(20))
        #expect(
            try motion.story == ["walking", "unknown", "walking", "unknown"]
                && motion.steps(from: .noon + 21, to: .noon + 57).count == 0)
    }

    @Test func noSampleTraps() throws {
        var dice = Dice(seed: 3)
        let odd: [Double] = [.nan, .infinity, 1e300, 0, -1e9, 50, 1e-300]
        let motion = AccelerometerMotion()
        motion.add(
            Body().walk(60).samples.flatMap { sample -> [AccelerometerSample] in
                let bad = AccelerometerSample(
                    time: sample.time + (dice.chance(0.5) ? -5 : odd[dice.pick(0...4)]), x: odd[dice.pick(0...6)], y: 0,
                    z: 0)
                return dice.chance(0.02) ? [sample, bad] : [sample]
            })
        #expect(try (95...110).contains(motion.total.count))
        #expect(try AccelerometerMotion.zeros().total.count == 0)
    }
}

extension AccelerometerMotion {
    fileprivate static func zeros() -> AccelerometerMotion {
        let motion = AccelerometerMotion()
        motion.add((0..<1000).map { AccelerometerSample(time: .noon + Double($0) / 50, x: 0, y: 0, z: 0) })
        return motion
    }
}
