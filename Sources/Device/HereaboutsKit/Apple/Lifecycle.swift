#if IOS_FRAMEWORKS
    import UIKit

    /// The app's comings and goings, and its time in the background.
    @MainActor
    final class Lifecycle {
        /// Why the app must stay awake.
        enum Need: Hashable {
            case runtime, launch, monitor
            case notification(UUID)
        }

        enum Change {
            case launched, becameActive, resignedActive, enteredBackground, unlocked, ranOutOfTime
        }

        /// While a SwiftUI app's initialiser runs there is no application, and asking it for its state would say "active".
        private(set) var hasLaunched = false
        private let report: (Change) -> Void
        private let observations = Observations()
        private var needs: Set<Need> = []
        private var task: UIBackgroundTaskIdentifier?
        private var isExpiring = false

        init(report: @escaping (Change) -> Void) {
            self.report = report
            observe(UIApplication.didBecomeActiveNotification, as: .becameActive)
            observe(UIApplication.willResignActiveNotification, as: .resignedActive)
            observe(UIApplication.didEnterBackgroundNotification, as: .enteredBackground)
            observe(UIApplication.protectedDataDidBecomeAvailableNotification, as: .unlocked)
            onMain { [weak self] in
                self?.hasLaunched = true
                self?.followNeeds()
                self?.report(.launched)
            }
        }

        var isActive: Bool { hasLaunched && UIApplication.shared.applicationState == .active }
        var mayRefresh: Bool { !hasLaunched || UIApplication.shared.backgroundRefreshStatus == .available }

        func registerForPushes() { UIApplication.shared.registerForRemoteNotifications() }

        func set(_ need: Need, held: Bool) {
            if held { needs.insert(need) } else { needs.remove(need) }
            followNeeds()
        }

        private func observe(_ name: Notification.Name, as change: Change) {
            let token = NotificationCenter.default.addObserver(forName: name, object: nil, queue: nil) {
                @Sendable [weak self] _ in
                guard let self else { return }
                onMain { self.report(change) }
            }
            observations.tokens.append(token)
        }

        private func followNeeds() {
            guard hasLaunched, !isExpiring else { return }
            if needs.isEmpty, let task {
                self.task = nil
                UIApplication.shared.endBackgroundTask(task)
            } else if !needs.isEmpty, task == nil {
                // The handler keeps this object alive, since iOS kills an app whose task nobody ends.
                let begun = UIApplication.shared.beginBackgroundTask(withName: "Hereabouts") { [self] in expire() }
                task = begun == .invalid ? nil : begun
            }
        }

        /// The time goes back whatever anyone still wants.
        private func expire() {
            isExpiring = true
            report(.ranOutOfTime)
            (needs, isExpiring) = ([], false)
            followNeeds()
        }
    }

    /// Apart from its owner, whose deinitialiser may not touch what is not `Sendable`.
    private final class Observations {
        var tokens: [any NSObjectProtocol] = []

        deinit {
            for token in tokens { NotificationCenter.default.removeObserver(token) }
        }
    }
#endif
