// `IOS_FRAMEWORKS` is set on iOS, and on Linux, where stand-ins for Apple's frameworks let this code be tested.
#if IOS_FRAMEWORKS
    import UIKit

    /// One UIKit background task, shared by every part of the SDK that needs the app to stay awake.
    ///
    /// Each part holds a ``Reason`` while it needs the task. The task begins when a reason is first held, and ends when
    /// none is held any more, or when the time that iOS allows runs out.
    @MainActor
    final class BackgroundTask {
        /// Why the app must stay awake.
        enum Reason: Hashable {
            /// The SDK's runtime is taking a location reading, downloading stories or waiting for the server.
            case runtime
            /// The SDK has just been started, and is waiting to hear whether notifications are allowed.
            case launch
            /// Geofences are still being added to, or removed from, Core Location's `CLMonitor`.
            case monitor
            /// One call to the notification centre, or one download of an alert's image, has not finished.
            case notification(UUID)
        }

        private enum Phase {
            /// `UIApplication.shared` may not be used yet, so reasons are only collected.
            case awaitingLaunch
            case ready
            /// Time has run out, and `onExpiry` is running. No new task may begin.
            case expiring
        }

        private let onExpiry: () -> Void
        private var phase = Phase.awaitingLaunch
        private var reasons: Set<Reason> = []
        /// Nil while no task is running.
        private var taskID: UIBackgroundTaskIdentifier?

        /// - Parameter onExpiry: Called when time runs out, just before the task is ended.
        init(onExpiry: @escaping () -> Void) {
            self.onExpiry = onExpiry
        }

        /// Begins the task for any reasons that were given before the application existed.
        func applicationDidLaunch() {
            phase = .ready
            beginOrEndTask()
        }

        /// Adds a reason to stay awake, or takes it away.
        func set(_ reason: Reason, held: Bool) {
            if held {
                reasons.insert(reason)
            } else {
                reasons.remove(reason)
            }
            beginOrEndTask()
        }

        private func beginOrEndTask() {
            guard phase == .ready else { return }
            if reasons.isEmpty {
                endTask()
            } else {
                beginTask()
            }
        }

        private func beginTask() {
            guard taskID == nil else { return }
            // The handler keeps this object alive, since iOS kills an app whose task nobody ends.
            let id = UIApplication.shared.beginBackgroundTask(withName: "Hereabouts") { [self] in expire() }
            // iOS returns `.invalid` if it cannot grant any time in the background.
            taskID = id == .invalid ? nil : id
        }

        private func endTask() {
            guard let id = taskID else { return }
            taskID = nil
            UIApplication.shared.endBackgroundTask(id)
        }

        /// Ends the task, whatever reasons remain.
        private func expire() {
            phase = .expiring
            onExpiry()
            reasons = []
            phase = .ready
            endTask()
        }
    }
#endif
