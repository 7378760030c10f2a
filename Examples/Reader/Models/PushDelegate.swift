import HereaboutsKit
import UIKit

/// iOS gives tokens and silent pushes only to an application delegate.
@MainActor
final class PushDelegate: NSObject, UIApplicationDelegate {
    /// SwiftUI makes the delegate, so it cannot be given this.
    static var hereabouts: Hereabouts?

    func application(
        _ application: UIApplication,
        didFinishLaunchingWithOptions launchOptions: [UIApplication.LaunchOptionsKey: Any]?
    ) -> Bool { true }

    func application(_ application: UIApplication, didRegisterForRemoteNotificationsWithDeviceToken deviceToken: Data) {
        Self.hereabouts?.setDeviceToken(deviceToken)
    }

    func application(_ application: UIApplication, didReceiveRemoteNotification userInfo: [AnyHashable: Any]) async
        -> UIBackgroundFetchResult
    {
        await Self.hereabouts?.handlePush(userInfo) ?? .noData
    }
}
