import Foundation
import HereaboutsModel
import HereaboutsStorage
import HereaboutsText

/// Activities and steps from any accelerometer: a recording, or a device with no Core Motion.
///
/// ```swift
/// let motion = AccelerometerMotion()
/// motion.add(samples)
/// let today = try await motion.steps(from: midnight, to: .now)
/// ```
///
/// Samples may come at 15 to 200 a second, unevenly and with gaps. Their times are its only clock.
@MainActor
public final class AccelerometerMotion: MotionSource {
    private typealias Listener<Value> = AsyncThrowingStream<Value, any Error>.Continuation

    /// There is no system prompt, so the app sets this from its own. While it is not granted, samples are ignored.
    public var authorization = Authorization.granted {
        didSet {
            guard let error = authorization.motionError else { return }
            pause()
            for listener in activityListeners.values { listener.finish(throwing: error) }
            for (_, listener) in stepListeners.values { listener.finish(throwing: error) }
            (activityListeners, stepListeners) = ([:], [:])
        }
    }

    private let file: StoredFile?
    private var tracker = MotionTracker()
    private var history = History()
    private var calibration = Calibration()
    private var stretches: [Calibration.Stretch] = []
    private var current: MotionActivity?
    private var lastStride: MotionTracker.Stride?
    private var activityListeners: [UUID: Listener<MotionActivity>] = [:]
    private var stepListeners: [UUID: (start: Date, listener: Listener<Steps>)] = [:]

    /// Creates a source that stores nothing.
    public init() {
        file = nil
    }

    /// Creates a source that goes on from a file, if there is one, and that ``save()`` writes to it.
    ///
    /// - Throws: A `StorageError` if the file cannot be read, is damaged, or is from a newer release. It is left as it is.
    public init(file url: URL) throws {
        file = StoredFile(url: url)
        history = try file?.read(History.self, upToVersion: History.currentVersion) ?? History()
    }

    /// Takes samples in order of time. One from before the last is passed over.
    public func add(_ samples: some Sequence<AccelerometerSample>) {
        guard authorization == .granted else { return }
        var outputs: [MotionTracker.Output] = []
        let floor = tracker.judgedUntil == nil ? history.end : nil
        for sample in samples where sample.time > floor ?? .distantPast {
            tracker.add(sample) { outputs.append($0) }
            outputs.forEach(take)
            outputs.removeAll()
        }
        history.forget(before: now - History.keptSeconds)
    }

    /// Takes a position. Straight stretches of 150 m with good GPS teach it the length of this person's step.
    public func add(_ fix: Fix) {
        if authorization == .granted, let stretch = calibration.add(fix) {
            stretches = stretches.suffix(100) + [stretch]
        }
    }

    /// Says that samples have stopped. What is open is settled, and the activity is unknown until they start again.
    public func pause() {
        var outputs: [MotionTracker.Output] = []
        tracker.finish { outputs.append($0) }
        outputs.forEach(take)
    }

    /// Call when the app comes to the foreground. Each stream of steps gets its total at once.
    public func refresh() {
        for (start, listener) in stepListeners.values { listener.yield(total(from: start)) }
    }

    /// Writes the seven days, and the length of the person's step, to the file.
    public func save() throws {
        var (whole, rest) = (history, tracker)
        rest.finish {
            if case .settled(let activity) = $0 { whole.add(activity) }
            if case .stepped(let stride) = $0 { whole.add(stride) }
        }
        try file?.write(whole)
    }

    /// Forgets everything, and deletes the file.
    public func erase() throws {
        (tracker, history, calibration, stretches, current, lastStride) = (
            MotionTracker(), History(), Calibration(), [], nil, nil
        )
        refresh()
        try file?.remove()
    }

    /// The current activity at once, and then each change.
    public func activities() -> AsyncThrowingStream<MotionActivity, any Error> {
        listen { id, listener in
            activityListeners[id] = listener
            listener.yield(current ?? MotionActivity(start: now, flags: .unknown, confidence: .low))
        }
    }

    /// Past activities, of which the last two minutes may still change.
    public func activities(from start: Date, to end: Date) throws -> [MotionActivity] {
        if let error = authorization.motionError { throw error }
        var all = history.activities
        for activity in tracker.unsettled { all.appendIfChanged(activity) }
        return start > end
            ? []
            : Array(
                all.dropFirst(max(all.partitionPoint { $0.start > start } - 1, 0)).prefix {
                    $0.start < end || $0.start <= start
                })
    }

    /// Totals since a time. They are about four seconds behind the samples, and half a minute just after a ride.
    public func steps(from start: Date) -> AsyncThrowingStream<Steps, any Error> {
        listen { id, listener in
            stepListeners[id] = (start, listener)
            listener.yield(total(from: start))
        }
    }

    /// The total between two times.
    public func steps(from start: Date, to end: Date) throws -> Steps {
        if let error = authorization.motionError { throw error }
        return history.steps(from: start, to: end)
    }

    private var now: Date { tracker.judgedUntil ?? history.end ?? tracker.lastSample ?? Date(timeIntervalSince1970: 0) }

    private func listen<Value: Sendable>(_ begin: (UUID, Listener<Value>) -> Void) -> AsyncThrowingStream<
        Value, any Error
    > {
        // An hour's worth, for a reader that is slow or is handed a recording.
        let (id, (stream, listener)) = (
            UUID(), AsyncThrowingStream<Value, any Error>.makeStream(bufferingPolicy: .bufferingNewest(1500))
        )
        listener.onTermination = { [weak self] _ in
            Task { @MainActor [weak self] in
                self?.activityListeners[id] = nil
                self?.stepListeners[id] = nil
            }
        }
        if let error = authorization.motionError { listener.finish(throwing: error) } else { begin(id, listener) }
        return stream
    }

    private func take(_ output: MotionTracker.Output) {
        switch output {
        case .live(let activity):
            guard (activity.flags, activity.confidence) != (current?.flags, current?.confidence) else { return }
            current = activity
            for listener in activityListeners.values { listener.yield(activity) }
        case .settled(let activity): history.add(activity)
        case .stepped(let stride):
            lastStride = history.add(stride)
            while let stretch = stretches.first, stretch.end <= stride.end { calibrate(by: stretches.removeFirst()) }
            for (start, listener) in stepListeners.values where start < stride.end {
                listener.yield(total(from: start))
            }
        }
    }

    private func total(from start: Date) -> Steps {
        guard let stride = lastStride, now.since(stride.end) < 10, stride.end > start else {
            return history.steps(from: start, to: max(now, start))
        }
        var (total, seconds) = (history.steps(from: start, to: stride.end), stride.end.since(stride.start))
        seconds = max(seconds, 0.1)
        (total.cadence, total.pace) = (stride.steps / seconds, stride.meters > 0 ? seconds / stride.meters : nil)
        return total
    }

    /// Only a stretch of one gait counts, and it moves the scale part of the way.
    private func calibrate(by stretch: Calibration.Stretch) {
        let gaits = Set(((try? activities(from: stretch.start, to: stretch.end)) ?? []).map(\.flags))
        let ratio = stretch.meters / max(history.steps(from: stretch.start, to: stretch.end).distanceMeters ?? 0, 1)
        guard gaits == [.walking] || gaits == [.running], (0.5...2).contains(ratio) else { return }
        let scale = gaits == [.running] ? \History.runningScale : \.walkingScale
        history[keyPath: scale] = min(max(history[keyPath: scale] * pow(ratio, 0.4), 0.6), 1.8)
    }
}
