#if IOS_FRAMEWORKS
    import CoreMotion
    import Foundation
    import HereaboutsModel

    /// Core Motion's activities. Its first use prompts, so only ``request()`` uses it before it is permitted.
    ///
    /// Handlers copy what they are given into values, and are `Sendable`, so they are right on any queue.
    @MainActor
    final class MotionAdapter: @preconcurrency MotionPort {
        private let host: AppHost
        private let report: (Event) -> Void
        private lazy var manager = CMMotionActivityManager()
        /// Tells a late reading from a current one.
        private var listening: UUID?

        init(_ host: AppHost, report: @escaping (Event) -> Void) {
            (self.host, self.report) = (host, report)
        }

        var authorization: Authorization {
            // Without the key, any use ends the app.
            guard host.has(.motion), CMMotionActivityManager.isActivityAvailable() else { return .unavailable }
            let status = CMMotionActivityManager.authorizationStatus()
            return status == .authorized
                ? .granted : status == .notDetermined ? .notAsked : status == .denied ? .denied : .unavailable
        }

        var hasMotion: Bool { authorization == .granted }

        func setActivityUpdates(on: Bool) {
            guard on != (listening != nil) else { return }
            listening = on ? UUID() : nil
            guard on else { return manager.stopActivityUpdates() }
            manager.startActivityUpdates(to: .main) { @Sendable [weak self, listening] reading in
                guard let self, let activity = reading.map({ MotionActivity($0) }) else { return }
                onMain { if self.listening == listening { self.report(.activityChanged(activity)) } }
            }
        }

        func recallActivities(since start: Date) {
            query(since: start) { [weak self] in self?.report(.activitiesRecalled($0)) }
        }

        /// There is no call that only asks. A query returns once the reader has answered.
        func request() async {
            guard authorization == .notAsked else { return }
            await withCheckedContinuation { (done: CheckedContinuation<Void, Never>) in
                var waiting = Optional(done)
                query(since: host.now() - 60) { _ in
                    waiting?.resume()
                    waiting = nil
                }
            }
        }

        /// An empty range is reported as an error, so an error gives no readings.
        func query(
            since start: Date, to end: Date = .distantFuture,
            then finish: @escaping @MainActor @Sendable ([MotionActivity]) -> Void
        ) {
            let now = min(host.now(), end)
            manager.queryActivityStarting(from: min(start, now), to: now, to: .main) { @Sendable readings, _ in
                let activities = (readings ?? []).map { MotionActivity($0) }
                onMain { finish(activities) }
            }
        }
    }

    extension MotionActivity {
        fileprivate init(_ reading: CMMotionActivity) {
            let flags: [(isSet: Bool, flag: Flags)] = [
                (reading.stationary, .stationary), (reading.walking, .walking), (reading.running, .running),
                (reading.cycling, .cycling), (reading.automotive, .automotive), (reading.unknown, .unknown),
            ]
            self.init(
                start: reading.startDate, flags: Flags(flags.filter(\.isSet).map(\.flag)),
                confidence: reading.confidence == .high ? .high : reading.confidence == .medium ? .medium : .low)
        }
    }
#endif
