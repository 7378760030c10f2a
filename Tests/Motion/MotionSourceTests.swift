import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsMotion
import HereaboutsTesting
import HereaboutsText
import Testing

@MainActor @Suite struct MotionSourceTests {
    /// What a stream holds, and how it ended.
    private func drain<Value>(_ stream: AsyncThrowingStream<Value, any Error>) async -> (
        values: [Value], error: MotionError?
    ) {
        var values: [Value] = []
        do { for try await value in stream { values.append(value) } } catch { return (values, error as? MotionError) }
        return (values, nil)
    }

    @Test func streamsStartWithThePresentAndEndWhenAuthorisationDoes() async throws {
        let body = Body().walk(60).run(20).rest(20)
        let motion = AccelerometerMotion()
        motion.add(body.samples.prefix(1500))
        let (activities, steps) = (motion.activities(), motion.steps(from: .noon + 10))
        motion.add(body.samples.dropFirst(1500))
        motion.refresh()
        motion.authorization = .denied
        let (seen, totals) = (await drain(activities), await drain(steps))
        #expect(
            seen.values.first?.name == "walking" && seen.values.contains { $0.name == "running" }
                && seen.error == .notAuthorized)
        #expect(
            totals.values[0].count > 20 && totals.values.map(\.count) == totals.values.map(\.count).sorted()
                && totals.error == .notAuthorized)
        #expect(
            zip(totals.values.prefix(15), totals.values.dropFirst()).allSatisfy {
                abs($1.end.since($0.end) - 2.5) < 0.01
            })
        #expect((1.75...1.85).contains(totals.values[3].cadence ?? 0))
        #expect((0.6...1).contains(totals.values[3].pace ?? 0))
        #expect(totals.values.last?.end == body.samples.last?.time && totals.values.last?.cadence == nil)
        #expect(throws: MotionError.notAuthorized) { try motion.total }
        motion.authorization = .unavailable
        #expect(await drain(motion.activities()).error == .unavailable)
    }

    @Test func hourlyQueriesAddUpAndTheFirstRecordIsTheStateAtTheStart() throws {
        var body = Body(rate: 15).gap(3590)
        for _ in 0..<23 { body = body.walk(17).gap(3583) }
        let motion = AccelerometerMotion(body)
        motion.pause()
        let hours = try (0..<24).map {
            try motion.steps(from: .noon + 3600 * Double($0), to: .noon + 3600 * Double($0 + 1)).count
        }
        #expect(
            try hours.reduce(0, +) == motion.steps(from: .noon, to: .noon + 86_400).count && hours.allSatisfy { $0 > 5 }
        )
        let found = try motion.activities(from: .noon + 7200, to: .noon + 7300)
        #expect(found.first?.name == "walking" && found[0].start < .noon + 7200 && found.last?.name == "unknown")
    }

    @Test func sevenDaysAreStoredAndCanBeErased() throws {
        let folder = try Scratch()
        let (early, late) = (Body().walk(30), Body().gap(6 * 86_400).run(30))
        for body in [early, late] {
            let motion = try AccelerometerMotion(file: folder["motion"])
            motion.add(body.samples)
            try motion.save()
        }
        let motion = try AccelerometerMotion(file: folder["motion"])
        #expect(try motion.story == ["walking", "unknown", "running", "unknown"])
        motion.add(early.samples + Body().gap(7.5 * 86_400).rest(10).samples)
        let (story, count) = (try motion.story, try motion.total.count)
        #expect(story == ["unknown", "running", "unknown", "stationary"])
        #expect((78...86).contains(count))
        try motion.erase()
        #expect(try AccelerometerMotion(file: folder["motion"]).story == [])
        try folder.write("motion", #"{"version": 2}"#)
        expectError("format 2") { try AccelerometerMotion(file: folder["motion"]) }
    }

    @Test func aSampleFromTheFutureCostsOnlyAMoment() throws {
        let (samples, motion) = (Body().walk(60).samples, AccelerometerMotion())
        motion.add(samples.prefix(1500) + [AccelerometerSample(time: .noon + 1e7, x: 0, y: 0, z: 1)])
        motion.add(samples.dropFirst(1500))
        motion.pause()
        #expect(try motion.total.count > 100)
    }

    @Test func aStepIsLongerAtAQuickerPace() throws {
        let lengths = try [Body().walk(30, hertz: 1.4), Body().walk(30, hertz: 2.1), Body().run(30)].map { body in
            let total = try AccelerometerMotion(body).total
            return (total.distanceMeters ?? 0) / Double(total.count)
        }
        #expect(lengths == lengths.sorted() && lengths[0] > 0.55 && lengths[2] < 1.4)
    }

    @Test(arguments: [(5.0, true), (60, false)]) func goodGPSTeachesItThePersonsStep(accuracy: Double, learns: Bool)
        throws
    {
        let motion = AccelerometerMotion()
        for (number, sample) in Body(rate: 15).walk(700).samples.enumerated() {
            motion.add([sample])
            if number.isMultiple(of: 75) {
                motion.add(
                    Fix(time: sample.time, coordinate: .at(1.8 * sample.time.since(.noon)), accuracyMeters: accuracy))
            }
        }
        let meters = try motion.steps(from: .noon + 640, to: .noon + 690).distanceMeters ?? 0
        #expect((87...93).contains(meters) == learns)
    }
}
