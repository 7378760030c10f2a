// swift-format-ignore-file: AllPublicDeclarationsHaveDocumentation

import Foundation

public struct UNAuthorizationOptions: OptionSet, Sendable {
    public let rawValue: UInt

    public init(rawValue: UInt) { self.rawValue = rawValue }

    public static let badge = Self(rawValue: 1)
    public static let sound = Self(rawValue: 2)
    public static let alert = Self(rawValue: 4)
}

public struct UNNotificationPresentationOptions: OptionSet, Sendable {
    public let rawValue: UInt

    public init(rawValue: UInt) { self.rawValue = rawValue }

    public static let sound = Self(rawValue: 2)
    public static let list = Self(rawValue: 8)
    public static let banner = Self(rawValue: 16)
}

public enum UNAuthorizationStatus: Int, Sendable {
    case notDetermined, denied, authorized, provisional, ephemeral
}

open class UNNotificationSettings: NSObject {
    public let authorizationStatus: UNAuthorizationStatus

    init(_ status: UNAuthorizationStatus) {
        authorizationStatus = status
    }
}

public protocol UNUserNotificationCenterDelegate: NSObjectProtocol {
    func userNotificationCenter(
        _ center: UNUserNotificationCenter, willPresent notification: UNNotification,
        withCompletionHandler completionHandler: @escaping (UNNotificationPresentationOptions) -> Void)
    func userNotificationCenter(
        _ center: UNUserNotificationCenter, didReceive response: UNNotificationResponse,
        withCompletionHandler completionHandler: @escaping () -> Void)
}

extension UNUserNotificationCenterDelegate {
    public func userNotificationCenter(
        _ center: UNUserNotificationCenter, willPresent notification: UNNotification,
        withCompletionHandler completionHandler: @escaping (UNNotificationPresentationOptions) -> Void
    ) { completionHandler([]) }

    public func userNotificationCenter(
        _ center: UNUserNotificationCenter, didReceive response: UNNotificationResponse,
        withCompletionHandler completionHandler: @escaping () -> Void
    ) { completionHandler() }
}

/// As on a phone, calls are taken in order, and every handler is called away from the main queue.
open class UNUserNotificationCenter: NSObject {
    package static let queue = DispatchQueue(label: "UserNotifications")
    private nonisolated(unsafe) static let center = UNUserNotificationCenter()

    open weak var delegate: (any UNUserNotificationCenterDelegate)?

    open class func current() -> UNUserNotificationCenter { center }

    open func requestAuthorization(
        options: UNAuthorizationOptions = [], completionHandler: @escaping @Sendable (Bool, (any Error)?) -> Void
    ) {
        answer(notificationDaemon?.prompt() ?? false) { completionHandler($0, nil) }
    }

    open func getNotificationSettings(completionHandler: @escaping @Sendable (UNNotificationSettings) -> Void) {
        answer(UNNotificationSettings(notificationDaemon?.authorization ?? .notDetermined), to: completionHandler)
    }

    open func add(
        _ request: UNNotificationRequest,
        withCompletionHandler completionHandler: (@Sendable ((any Error)?) -> Void)? = nil
    ) {
        answer(notificationDaemon?.add(request) == true ? nil : CocoaError(.featureUnsupported)) {
            completionHandler?($0)
        }
    }

    open func getPendingNotificationRequests(completionHandler: @escaping @Sendable ([UNNotificationRequest]) -> Void) {
        answer(notificationDaemon?.pending ?? [], to: completionHandler)
    }

    open func getDeliveredNotifications(completionHandler: @escaping @Sendable ([UNNotification]) -> Void) {
        answer(notificationDaemon?.delivered.map(UNNotification.init) ?? [], to: completionHandler)
    }

    open func getNotificationCategories(completionHandler: @escaping @Sendable (Set<UNNotificationCategory>) -> Void) {
        answer(notificationDaemon?.categories ?? [], to: completionHandler)
    }

    open func setNotificationCategories(_ categories: Set<UNNotificationCategory>) {
        notificationDaemon?.categories = categories
    }

    open func removePendingNotificationRequests(withIdentifiers identifiers: [String]) {
        notificationDaemon?.pending.removeAll { identifiers.contains($0.identifier) }
    }

    open func removeDeliveredNotifications(withIdentifiers identifiers: [String]) {
        notificationDaemon?.delivered.removeAll { identifiers.contains($0.identifier) }
    }

    private func answer<Value>(_ value: Value, to handler: @escaping (Value) -> Void) {
        nonisolated(unsafe) let call = { handler(value) }
        notificationDaemon?.noteCall()
        Self.queue.async { call() }
    }
}

package protocol NotificationDaemon: AnyObject {
    var authorization: UNAuthorizationStatus { get }
    var pending: [UNNotificationRequest] { get set }
    var delivered: [UNNotificationRequest] { get set }
    var categories: Set<UNNotificationCategory> { get set }

    func prompt() -> Bool
    func add(_ request: UNNotificationRequest) -> Bool
    /// An answer is on its way.
    func noteCall()
}

package nonisolated(unsafe) var notificationDaemon: (any NotificationDaemon)?
