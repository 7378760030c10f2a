import Foundation
import HereaboutsModel
import HereaboutsText

/// Turns samples into activities and steps, every 2.5 seconds, in memory that does not grow. It has no clock and no I/O.
package struct MotionTracker: Sendable {
    package struct Stride: Equatable, Sendable {
        package var start: Date
        package var end: Date
        package var steps: Double
        package var meters: Double
        package var isRunning: Bool
    }

    package enum Output: Equatable, Sendable {
        /// The best guess so far.
        case live(MotionActivity)
        /// What was going on from then, now that hindsight has had its say.
        case settled(MotionActivity)
        case stepped(Stride)
    }

    /// The middle half of a window.
    private struct Beat {
        var start: Double
        var end: Double
        let guess: Odds
        let evidence: Odds
        let belief: Odds
        let spectrum: [SIMD2<Double>]
    }

    /// A longer silence is a gap.
    package static let longestIntervalSeconds = 1.0
    /// Below this, a window's highest frequencies are missing.
    package static let leastRate = 12.0
    private static let beatSeconds = Double(Features.hop) / Resampler.rate
    /// Two minutes.
    private static let hindsight = 48

    private let classifier: Classifier
    private var resampler: Resampler?
    private var ticks: [SIMD3<Double>] = []
    private var samples = 0
    /// Times are seconds from this, which keeps them exact enough to take differences of.
    private var origin = Date.distantPast
    /// The end of the last stretch that was long enough to judge.
    private var settledUntil = Date.distantPast
    private var last = 0.0
    private var windowEnd = 0.0
    private var beats: [Beat] = []
    /// How many of the beats have had their steps counted.
    private var counted = 0
    private var beatsSinceRide = Int.max / 2
    private var counter = StepCounter()

    package init(classifier: Classifier = .shipped) {
        self.classifier = classifier
    }

    /// Nil until the samples since the last gap are enough to judge.
    package var judgedUntil: Date? { windowEnd > 0 ? lastSample : nil }
    /// Nil before the first sample, and after ``finish(_:)``.
    package var lastSample: Date? { resampler.map { _ in origin + last } }

    /// A sample that is not a number, or is no later than the last, is passed over.
    package mutating func add(_ sample: AccelerometerSample, _ emit: (Output) -> Void) {
        let (time, value) = (sample.time.since(origin), sample.acceleration)
        guard (value * value).sum() < 1e4, sample.time.isOnCalendar else { return }
        guard sample.time > settledUntil else { return }
        // A few samples from the future must not shut out the present.
        guard resampler != nil, time - last <= Self.longestIntervalSeconds, windowEnd > 0 || time > -60 else {
            finish(emit)
            (origin, resampler, last, windowEnd) = (sample.time, Resampler(at: 0, value), 0, 0)
            return
        }
        guard time > last else { return }
        resampler?.add(at: time, value) { ticks.append($0) }
        (last, samples) = (time, samples + 1)
        if ticks.count >= Features.window { judge(emit) }
    }

    /// Settles all that is open. What follows is unknown until there are samples again.
    package mutating func finish(_ emit: (Output) -> Void) {
        guard resampler != nil else { return }
        defer { (resampler, ticks, samples) = (nil, [], 0) }
        guard windowEnd > 0 else {
            if settledUntil == .distantPast {
                emit(.settled(MotionActivity(start: origin, flags: .unknown, confidence: .low)))
            }
            return
        }
        if !beats.isEmpty { beats[beats.count - 1].end = last }
        settledUntil = origin + last
        flush(emit)
        let gap = MotionActivity(start: origin + last, flags: .unknown, confidence: .low)
        emit(.settled(gap))
        emit(.live(gap))
    }

    private mutating func judge(_ emit: (Output) -> Void) {
        let span = windowEnd == 0 ? 2 * Self.beatSeconds : Self.beatSeconds
        let (features, isSparse) = (
            Features(Array(ticks.prefix(Features.window))), Double(samples) < 0.9 * Self.leastRate * span
        )
        (windowEnd, samples) = (windowEnd + span, 0)
        ticks.removeFirst(Features.hop)
        let (start, end) = (
            span > Self.beatSeconds ? 0 : windowEnd - 1.5 * Self.beatSeconds, windowEnd - Self.beatSeconds / 2
        )
        guard !isSparse else {
            flush(emit)
            let unknown = MotionActivity(start: origin + start, flags: .unknown, confidence: .low)
            emit(.settled(unknown))
            return emit(.live(unknown))
        }
        let guess = classifier.odds(of: features.values)
        let evidence = Smoother.evidence(of: guess)
        let belief = Smoother.forward(beats.last?.belief, evidence)
        beats.append(
            Beat(start: start, end: end, guess: guess, evidence: evidence, belief: belief, spectrum: features.spectrum))
        emit(.live(Smoother.liveActivity(at: origin + start, belief: belief, guess: guess)))
        beatsSinceRide = belief[Odds.cycling] + belief[Odds.automotive] > 0.5 ? 0 : beatsSinceRide + 1
        // Steps are never taken back, so round a ride they wait half a minute for the truth.
        countSteps(upTo: beats.count - (beatsSinceRide < 12 ? 12 : 1), emit)
        if beats.count >= 2 * Self.hindsight { settle(Self.hindsight, emit) }
    }

    private mutating func flush(_ emit: (Output) -> Void) {
        countSteps(upTo: beats.count, emit)
        settle(beats.count, emit)
        (beatsSinceRide, counter) = (.max / 2, StepCounter())
    }

    /// For the beats from one on, each with all that came after it.
    private func smoothed(from first: Int) -> [Odds] {
        var later = Odds.of(1, 1, 1, 1, 1)
        return beats[first...].reversed().map { beat in
            defer { later = Smoother.backward(later, beat.evidence) }
            return (beat.belief * later).normalized
        }.reversed()
    }

    private mutating func countSteps(upTo end: Int, _ emit: (Output) -> Void) {
        guard end > counted else { return }
        for (index, belief) in zip(counted..<end, smoothed(from: counted)) {
            guard belief[Odds.walking] + belief[Odds.running] > 0.5 else {
                counter = StepCounter()
                continue
            }
            let (beat, isRunning) = (beats[index], belief[Odds.running] > belief[Odds.walking])
            let isNearRide = beats[max(index - 8, 0)...index].contains { $0.belief[Odds.automotive] > 0.5 }
            let count = counter.count(in: beat.spectrum, isRunning: isRunning, isNearRide: isNearRide)
            // The first and last beats are longer than what was measured.
            let share = (beat.end - beat.start) / Self.beatSeconds
            guard count.steps > 0 else { continue }
            emit(
                .stepped(
                    Stride(
                        start: origin + beat.start, end: origin + beat.end, steps: count.steps * share,
                        meters: count.meters * share, isRunning: isRunning)))
        }
        counted = end
    }

    private mutating func settle(_ count: Int, _ emit: (Output) -> Void) {
        for (beat, belief) in zip(beats.prefix(count), smoothed(from: 0)) {
            emit(.settled(Smoother.activity(at: origin + beat.start, belief: belief, guess: beat.guess)))
        }
        beats.removeFirst(count)
        counted -= count
    }

    /// What would be settled if the samples stopped now.
    package var unsettled: [MotionActivity] {
        zip(beats, smoothed(from: 0)).map { Smoother.activity(at: origin + $0.start, belief: $1, guess: $0.guess) }
    }
}
