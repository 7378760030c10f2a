#if IOS_FRAMEWORKS
    import CoreLocation
    import Foundation

    /// Waits for the answer to a location prompt. iOS says nothing if the reader declines "Always", or if it shows no prompt.
    @MainActor
    final class LocationPrompt {
        /// A prompt takes the app out of the active state well within this.
        private static let secondsToAppear = 2.0

        private let host: AppHost
        private var waiting: [CheckedContinuation<Void, Never>] = []
        private var statusBefore: CLAuthorizationStatus?
        private var cancelDeadline: AppHost.Cancel?

        init(_ host: AppHost) {
            self.host = host
        }

        /// - Parameter isActive: False if another prompt has the screen, in which case no sign of this one will come.
        func show(from status: CLAuthorizationStatus, isActive: Bool, _ ask: () -> Void) async {
            await withCheckedContinuation { done in
                waiting.append(done)
                guard waiting.count == 1 else { return }
                statusBefore = status
                if isActive { cancelDeadline = host.after(Self.secondsToAppear) { [weak self] in self?.finish() } }
                ask()
            }
        }

        func noteStatus(_ status: CLAuthorizationStatus) {
            if status != statusBefore { finish() }
        }

        func note(_ change: Lifecycle.Change) {
            guard !waiting.isEmpty, change == .resignedActive || change == .becameActive else { return }
            cancelDeadline?()
            // The new status, or the next prompt, may follow the app's return by a moment.
            cancelDeadline =
                change == .becameActive ? host.after(Self.secondsToAppear) { [weak self] in self?.finish() } : nil
        }

        private func finish() {
            cancelDeadline?()
            let answered = waiting
            (waiting, cancelDeadline) = ([], nil)
            for done in answered { done.resume() }
        }
    }
#endif
