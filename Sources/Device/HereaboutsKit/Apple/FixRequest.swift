#if IOS_FRAMEWORKS
    import CoreLocation
    import Foundation
    import HereaboutsModel

    /// One fix at a time, answered exactly once within a deadline unless it is cancelled.
    ///
    /// It has a manager of its own, since a delegate cannot tell a requested location from a significant change.
    @MainActor
    final class FixRequest: NSObject, @preconcurrency CLLocationManagerDelegate {
        /// Core Location settles for what it has after about ten.
        private static let deadlineSeconds = 15.0

        private let manager = CLLocationManager()
        private let host: AppHost
        private let report: (Fix?) -> Void
        private var cancelDeadline: AppHost.Cancel?

        init(_ host: AppHost, accuracy: CLLocationAccuracy, report: @escaping (Fix?) -> Void) {
            (self.host, self.report) = (host, report)
            super.init()
            (manager.desiredAccuracy, manager.delegate) = (accuracy, self)
            // Without the background mode, setting this ends the app.
            if (host.info("UIBackgroundModes") as? [String])?.contains("location") == true {
                manager.allowsBackgroundLocationUpdates = true
            }
        }

        func start() {
            guard cancelDeadline == nil else { return }
            cancelDeadline = host.after(Self.deadlineSeconds) { [weak self] in self?.finish(with: nil) }
            manager.requestLocation()
        }

        func cancel() {
            guard let cancelDeadline else { return }
            cancelDeadline()
            self.cancelDeadline = nil
            manager.stopUpdatingLocation()
        }

        func locationManager(_ manager: CLLocationManager, didUpdateLocations locations: [CLLocation]) {
            finish(with: locations.last.map { Fix($0) })
        }

        func locationManager(_ manager: CLLocationManager, didFailWithError error: any Error) { finish(with: nil) }

        private func finish(with fix: Fix?) {
            guard cancelDeadline != nil else { return }
            cancel()
            report(fix)
        }
    }
#endif
