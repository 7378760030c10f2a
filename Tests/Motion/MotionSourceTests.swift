import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsMotion
import HereaboutsTesting
import HereaboutsText
import Testing

/// The streams, queries and storage of `AccelerometerMotion`.
@MainActor @Suite struct MotionSourceTests {
    /// All that a stream gave, and how it ended.
    private struct Drained<Value> {
        var values: [Value] = []
        var error: MotionError?
    }

    private let day = 86_400.0

    private func drain<Value>(_ stream: AsyncThrowingStream<Value, any Error>) async -> Drained<Value> {
        var drained = Drained<Value>()
        do {
            for try await value in stream { drained.values.append(value) }
        } catch {
            drained.error = error as? MotionError
        }
        return drained
    }

    /// Opens a stream half a minute into some samples, adds the rest, and then withdraws authorization.
    private func drain<Value>(
        openedDuring body: Body, _ open: (AccelerometerMotion) -> AsyncThrowingStream<Value, any Error>
    ) async -> Drained<Value> {
        let motion = AccelerometerMotion()
        motion.add(body.samples.prefix(1500))
        let stream = open(motion)
        motion.add(body.samples.dropFirst(1500))
        motion.refresh()
        motion.authorization = .denied
        return await drain(stream)
    }

    // MARK: Streams

    @Test func activitiesStartWithThePresentAndEndWhenAuthorizationDoes() async {
        let activities = await drain(openedDuring: Body().walk(60).run(20).rest(20)) { $0.activities() }

        let names = activities.values.map(\.name)
        #expect(names.first == "walking")
        #expect(names.contains("running"))
        #expect(activities.error == .notAuthorized)
    }

    @Test func stepTotalsStartWithThePresentAndEndWhenAuthorizationDoes() async throws {
        let body = Body().walk(60).run(20).rest(20)
        let steps = await drain(openedDuring: body) { $0.steps(from: .noon + 10) }
        let totals = steps.values
        try #require(totals.count > 3)

        let counts = totals.map(\.count)
        #expect(counts[0] > 20)
        #expect(counts == counts.sorted())
        for (total, next) in zip(totals.prefix(15), totals.dropFirst()) {
            #expect(abs(next.end.since(total.end) - 2.5) < 0.01)
        }

        let whileWalking = totals[3]
        #expect((1.75...1.85).contains(whileWalking.cadence ?? 0))
        #expect((0.6...1).contains(whileWalking.pace ?? 0))

        let atRest = try #require(totals.last)
        #expect(atRest.end == body.samples.last?.time)
        #expect(atRest.cadence == nil)
        #expect(steps.error == .notAuthorized)
    }

    @Test func withoutAuthorizationQueriesAndNewStreamsFail() async {
        let motion = AccelerometerMotion(Body().walk(20))

        motion.authorization = .denied
        #expect(throws: MotionError.notAuthorized) { try motion.total }

        motion.authorization = .unavailable
        #expect(await drain(motion.activities()).error == .unavailable)
    }

    // MARK: Queries

    @Test func hourlyQueriesAddUpAndTheFirstActivityIsTheOneInForce() throws {
        // A short walk spans each hour's end.
        var body = Body(rate: 15).gap(3590)
        for _ in 0..<23 { body = body.walk(17).gap(3583) }
        let motion = AccelerometerMotion(body)
        motion.pause()

        let hourlyCounts = try (0..<24).map { hour in
            let start = Date.noon + 3600 * Double(hour)
            return try motion.steps(from: start, to: start + 3600).count
        }
        #expect(try hourlyCounts.reduce(0, +) == motion.steps(from: .noon, to: .noon + day).count)
        #expect(hourlyCounts.allSatisfy { $0 > 5 })

        let activities = try motion.activities(from: .noon + 7200, to: .noon + 7300)
        let first = try #require(activities.first)
        #expect(first.name == "walking")
        #expect(first.start < .noon + 7200)
        #expect(activities.last?.name == "unknown")
    }

    @Test func aSampleFromTheFutureCostsOnlyAMoment() throws {
        let samples = Body().walk(60).samples
        let fromTheFuture = AccelerometerSample(time: .noon + 1e7, x: 0, y: 0, z: 1)

        let motion = AccelerometerMotion()
        motion.add(samples.prefix(1500) + [fromTheFuture])
        motion.add(samples.dropFirst(1500))
        motion.pause()

        #expect(try motion.total.count > 100)
    }

    // MARK: Storage

    @Test func sevenDaysAreStoredAndCanBeErased() throws {
        let folder = try Scratch()
        let walk = Body().walk(30)
        let runSixDaysLater = Body().gap(6 * day).run(30)
        for body in [walk, runSixDaysLater] {
            let motion = try AccelerometerMotion(file: folder["motion"])
            motion.add(body.samples)
            try motion.save()
        }

        let motion = try AccelerometerMotion(file: folder["motion"])
        #expect(try motion.activityNames == ["walking", "unknown", "running", "unknown"])

        // The walk is now over a week old, and adding it again does not bring it back.
        motion.add(walk.samples + Body().gap(7.5 * day).rest(10).samples)
        #expect(try motion.activityNames == ["unknown", "running", "unknown", "stationary"])
        #expect(try (78...86).contains(motion.total.count))

        try motion.erase()
        #expect(try AccelerometerMotion(file: folder["motion"]).activityNames.isEmpty)
    }

    @Test func aFileFromANewerReleaseIsRefused() throws {
        let folder = try Scratch()
        try folder.write("motion", #"{"version": 2}"#)

        expectError("format 2") { try AccelerometerMotion(file: folder["motion"]) }
    }

    // MARK: The length of a step

    @Test func aStepIsLongerAtAQuickerPace() throws {
        func stepMeters(_ body: Body) throws -> Double {
            let total = try AccelerometerMotion(body).total
            return (total.distanceMeters ?? 0) / Double(total.count)
        }
        let stroll = try stepMeters(Body().walk(30, hertz: 1.4))
        let briskWalk = try stepMeters(Body().walk(30, hertz: 2.1))
        let run = try stepMeters(Body().run(30))

        #expect(stroll > 0.55)
        #expect(briskWalk >= stroll)
        #expect(run >= briskWalk)
        #expect(run < 1.4)
    }

    @Test(arguments: [(5.0, true), (60, false)])
    func onlyGoodGPSTeachesThePersonsStep(accuracyMeters: Double, learns: Bool) throws {
        let metersPerSecond = 1.8
        let motion = AccelerometerMotion()
        for (number, sample) in Body(rate: 15).walk(700).samples.enumerated() {
            motion.add([sample])
            guard number.isMultiple(of: 75) else { continue }
            let position = Coordinate.at(metersPerSecond * sample.time.since(.noon))
            motion.add(Fix(time: sample.time, coordinate: position, accuracyMeters: accuracyMeters))
        }

        let metersIn50Seconds = try motion.steps(from: .noon + 640, to: .noon + 690).distanceMeters ?? 0
        let isTrueDistance = (87...93).contains(metersIn50Seconds)
        #expect(isTrueDistance == learns)
    }
}
