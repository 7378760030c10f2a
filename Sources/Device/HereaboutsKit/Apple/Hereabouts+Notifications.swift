#if IOS_FRAMEWORKS
    import Foundation
    import UserNotifications

    extension Hereabouts {
        /// Acts on a tap or an action if the notification is one of ours. Call it from your notification delegate's
        /// `userNotificationCenter(_:didReceive:withCompletionHandler:)`, on any thread.
        ///
        /// - Returns: Whether it was ours. If not, handle it as you did before. Either way, call the completion handler.
        @discardableResult
        public nonisolated func handle(_ response: UNNotificationResponse) -> Bool {
            let request = response.notification.request
            guard request.identifier.isOurs else { return false }
            let isTap = response.actionIdentifier == UNNotificationDefaultActionIdentifier
            if let story = StoryNotification.story(in: request),
                let action = isTap ? .open : AlertAction(rawValue: response.actionIdentifier)
            {
                onMain { self.respond(action, to: story) }
            }
            return true
        }

        /// How to show one of our notifications while the app is in front, or nil if it is not ours. Call it from your
        /// notification delegate's `userNotificationCenter(_:willPresent:withCompletionHandler:)`, on any thread.
        public nonisolated func presentationOptions(for notification: UNNotification)
            -> UNNotificationPresentationOptions?
        {
            guard notification.request.identifier.isOurs else { return nil }
            return notification.request.content.interruptionLevel == .passive ? [.list] : [.banner, .list, .sound]
        }

        /// A notification delegate for an app that has none. Hereabouts never installs it, so that it cannot displace yours.
        ///
        /// ```swift
        /// UNUserNotificationCenter.current().delegate = hereabouts.notificationDelegate
        /// ```
        public var notificationDelegate: any UNUserNotificationCenterDelegate {
            // The centre holds its delegate weakly.
            let delegate = keptDelegate as? NotificationDelegate ?? NotificationDelegate(owner: self)
            keptDelegate = delegate
            return delegate
        }
    }

    /// It has the completion forms, since a `nonisolated` async one crashes at a tap under Swift 6.
    private final class NotificationDelegate: NSObject, UNUserNotificationCenterDelegate {
        private weak var owner: Hereabouts?

        init(owner: Hereabouts) {
            self.owner = owner
        }

        func userNotificationCenter(
            _ center: UNUserNotificationCenter, willPresent notification: UNNotification,
            withCompletionHandler completionHandler: @escaping (UNNotificationPresentationOptions) -> Void
        ) {
            completionHandler(owner?.presentationOptions(for: notification) ?? [])
        }

        func userNotificationCenter(
            _ center: UNUserNotificationCenter, didReceive response: UNNotificationResponse,
            withCompletionHandler completionHandler: @escaping () -> Void
        ) {
            owner?.handle(response)
            completionHandler()
        }
    }
#endif
