import Foundation
import HereaboutsModel
import HereaboutsMotion
import HereaboutsTesting
import Testing

/// Telling activities from an accelerometer's samples.
@MainActor @Suite struct ActivityTests {
    /// What the training script made of one recording.
    private struct TrainingFixture: Decodable {
        /// Each is a time, x, y and z.
        let samples: [[Double]]
        /// One list for each window.
        let features: [[Double]]
        let probabilities: [[Double]]

        static func load() throws -> TrainingFixture {
            let file = URL(fileURLWithPath: Checkout.path("Tests/Fixtures/activity-model.json"))
            return try JSONDecoder().decode(TrainingFixture.self, from: Data(contentsOf: file))
        }

        var ticks: [SIMD3<Double>] {
            var resampler = Resampler(at: samples[0][0], SIMD3(samples[0][1...]))
            var ticks: [SIMD3<Double>] = []
            for sample in samples.dropFirst() {
                resampler.add(at: sample[0], SIMD3(sample[1...])) { ticks.append($0) }
            }
            return ticks
        }
    }

    @Test func swiftAgreesWithTheTrainingScript() throws {
        let fixture = try TrainingFixture.load()
        let ticks = fixture.ticks
        #expect(fixture.features.count > 5)

        for (window, expectedFeatures) in fixture.features.enumerated() {
            let windowTicks = ticks.dropFirst(window * Features.hopTicks).prefix(Features.windowTicks)
            let features = Features(Array(windowTicks)).values
            #expect(features.count == expectedFeatures.count)
            for (found, expected) in zip(features, expectedFeatures) { #expect(abs(found - expected) < 1e-4) }

            let probabilities = Classifier.shipped.probabilities(of: features)
            for activity in 0..<5 {
                #expect(abs(probabilities[activity] - fixture.probabilities[window][activity]) < 1e-3)
            }
        }
    }

    @Test(arguments: 1...8)
    func anyRateOrientationAndPaceGivesTheSameActivitiesAndTheTrueSteps(seed: Int) throws {
        var dice = Dice(seed: UInt64(seed))
        let rate = [15.0, 20, 50, 200][seed % 4]
        let hertz = dice.uniform(1.4...2.1)
        let turn = SIMD2(dice.uniform(0...7), dice.uniform(0...7))

        let motion = AccelerometerMotion(Body(rate: rate, turn: turn).rest(15).walk(40, hertz: hertz).run(20).rest(15))

        #expect(try motion.activityNames == ["stationary", "walking", "running", "stationary"])
        let runningSteps = 56
        let trueSteps = Int(40 * hertz) + runningSteps
        let countedSteps = try motion.total.count
        // The 2.5 seconds in which the gait changes may be lost.
        #expect((trueSteps - 8...trueSteps + 4).contains(countedSteps))
    }

    @Test func aRideHasNoStepsAndOutlastsARedLight() throws {
        let motion = AccelerometerMotion(Body(rate: 20).walk(20).ride(120).rest(40).ride(60).walk(30))

        #expect(try motion.activityNames == ["walking", "automotive", "walking"])
        #expect(try motion.steps(from: .noon + 25, to: .noon + 235).count == 0)
        let atRedLight = try motion.activities(from: .noon + 160, to: .noon + 160)
        #expect(atRedLight.map(\.flags) == [[.automotive, .stationary]])
    }

    @Test func aGapABriefRecordingOrALowRateIsUnknown() throws {
        var body = Body().walk(20).gap(30).walk(3).gap(5).walk(20)
        body.rate = 4
        let motion = AccelerometerMotion(body.walk(20))

        #expect(try motion.activityNames == ["walking", "unknown", "walking", "unknown"])
        #expect(try motion.steps(from: .noon + 21, to: .noon + 57).count == 0)
    }

    @Test func absurdSamplesDoNotSpoilAWalk() throws {
        var dice = Dice(seed: 3)
        let oddNumbers: [Double] = [.nan, .infinity, 1e300, 0, -1e9, 50, 1e-300]
        var samples: [AccelerometerSample] = []
        for sample in Body().walk(60).samples {
            let timeError = dice.chance(0.5) ? -5 : oddNumbers[dice.pick(0...4)]
            let absurd = AccelerometerSample(time: sample.time + timeError, x: oddNumbers[dice.pick(0...6)], y: 0, z: 0)
            samples.append(sample)
            if dice.chance(0.02) { samples.append(absurd) }
        }

        let motion = AccelerometerMotion()
        motion.add(samples)

        #expect(try (95...110).contains(motion.total.count))
    }

    @Test func samplesOfZeroHaveNoSteps() throws {
        let motion = AccelerometerMotion()
        motion.add((0..<1000).map { AccelerometerSample(time: .noon + Double($0) / 50, x: 0, y: 0, z: 0) })

        #expect(try motion.total.count == 0)
    }
}
