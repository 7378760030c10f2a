#if IOS_FRAMEWORKS
    import CoreMotion
    import Foundation
    import HereaboutsModel

    /// Core Motion's activities and pedometer, as streams and queries.
    ///
    /// ```swift
    /// let motion = DeviceMotion()
    /// await motion.requestAuthorization()
    /// for try await total in motion.steps(from: midnight) { print(total.count) }
    /// ```
    ///
    /// It needs `NSMotionUsageDescription`, and prompts only when asked to. It works with or without a `Hereabouts`.
    @MainActor
    public final class DeviceMotion: MotionSource {
        private struct Watcher {
            let resume: () -> Void
            let end: (MotionError) -> Void
        }

        private let host: AppHost
        private lazy var adapter = MotionAdapter(host) { _ in }
        private lazy var pedometer = CMPedometer()
        private var lifecycle: Lifecycle?
        private var watchers: [UUID: Watcher] = [:]

        /// Creates a source, which does nothing until it is asked.
        public convenience init() {
            self.init(in: .current)
        }

        package init(in host: AppHost) {
            self.host = host
            lifecycle = Lifecycle { [weak self] in if $0 == .becameActive { self?.resume() } }
        }

        /// Where Motion & Fitness stands.
        public var authorization: Authorization { adapter.authorization }
        /// Whether the device has a pedometer. Without one, steps throw `MotionError.unavailable`.
        public var countsSteps: Bool { CMPedometer.isStepCountingAvailable() }

        /// Shows iOS's prompt, if it has not been answered before, and waits for the answer.
        @discardableResult
        public func requestAuthorization() async -> Authorization {
            await adapter.request()
            return authorization
        }

        /// The current activity at once, and then each change.
        public func activities() -> AsyncThrowingStream<MotionActivity, any Error> {
            let (stream, listener) = AsyncThrowingStream<MotionActivity, any Error>.makeStream(
                bufferingPolicy: .bufferingNewest(100))
            // A manager has one handler, so each stream has its own.
            let own = MotionAdapter(host) { if case .activityChanged(let activity) = $0 { listener.yield(activity) } }
            if watch(
                listener, unless: authorization.motionError, resume: {}, stop: { own.setActivityUpdates(on: false) })
            {
                own.setActivityUpdates(on: true)
            }
            return stream
        }

        /// Past activities. The first may begin before the start.
        public func activities(from start: Date, to end: Date) async throws -> [MotionActivity] {
            if let error = authorization.motionError { throw error }
            let activities = await withCheckedContinuation { done in
                adapter.query(since: start, to: end) { done.resume(returning: $0) }
            }
            if let error = authorization.motionError { throw error }
            return activities
        }

        /// Totals since a time: at once, about every 2.5 seconds while stepping, and on coming back to the foreground.
        public func steps(from start: Date) -> AsyncThrowingStream<Steps, any Error> {
            let (stream, listener) = AsyncThrowingStream<Steps, any Error>.makeStream(
                bufferingPolicy: .bufferingNewest(100))
            let (own, latest) = (CMPedometer(), Latest())
            // A query and an update can cross, and a total must not go back.
            let give: @MainActor @Sendable (Steps?) -> Void = { [self] total in
                if let error = stepsError { return listener.finish(throwing: error) }
                guard let total, total.count >= latest.count else { return }
                latest.count = total.count
                listener.yield(total)
            }
            let ask = { [self] in query(from: start, to: host.now(), then: give) }
            guard watch(listener, unless: stepsError, resume: ask, stop: { own.stopUpdates() }) else { return stream }
            own.startUpdates(from: start) { @Sendable data, _ in
                let total = data.map { Steps($0) }
                onMain { give(total) }
            }
            ask()
            return stream
        }

        /// The total between two times.
        public func steps(from start: Date, to end: Date) async throws -> Steps {
            if let error = stepsError { throw error }
            let total = await withCheckedContinuation { done in
                query(from: start, to: end) { done.resume(returning: $0) }
            }
            guard let total, stepsError == nil else {
                throw stepsError ?? MotionError("Core Motion gave no count of steps.")
            }
            return total
        }

        @MainActor private final class Latest {
            var count = 0
        }

        private var stepsError: MotionError? { countsSteps ? authorization.motionError : .unavailable }

        private func query(from start: Date, to end: Date, then finish: @escaping @MainActor @Sendable (Steps?) -> Void)
        {
            guard case let until = min(end, host.now()), start < until else {
                return finish(Steps(start: start, end: end, count: 0, distanceMeters: 0))
            }
            pedometer.queryPedometerData(from: start, to: until) { @Sendable data, _ in
                let total = data.map { Steps($0) }
                onMain { finish(total) }
            }
        }

        /// Returns whether the stream may start. It keeps this source alive until it ends.
        private func watch<Value>(
            _ listener: AsyncThrowingStream<Value, any Error>.Continuation, unless error: MotionError?,
            resume: @escaping () -> Void, stop: @escaping @MainActor @Sendable () -> Void
        ) -> Bool {
            if let error {
                listener.finish(throwing: error)
                return false
            }
            let id = UUID()
            watchers[id] = Watcher(resume: resume, end: { listener.finish(throwing: $0) })
            listener.onTermination = { [self] _ in
                onMain {
                    stop()
                    self.watchers[id] = nil
                }
            }
            return true
        }

        /// The setting is changed in another app, and iOS does not say so.
        private func resume() {
            for watcher in watchers.values { authorization.motionError.map(watcher.end) ?? watcher.resume() }
        }
    }

    extension Steps {
        fileprivate init(_ data: CMPedometerData) {
            self.init(
                start: data.startDate, end: data.endDate, count: data.numberOfSteps.intValue,
                distanceMeters: data.distance?.doubleValue, cadence: data.currentCadence?.doubleValue,
                pace: data.currentPace?.doubleValue)
        }
    }
#endif
