// swift-format-ignore-file: AllPublicDeclarationsHaveDocumentation

// A stand-in for Apple's notification content, so that the SDK's iOS code compiles and runs on Linux.
// Public names are Apple's own, and mean what Apple's documentation says.

import Foundation

open class UNNotificationContent: NSObject {
    /// The storage of this class and of `UNMutableNotificationContent`. Apple's properties are read-only here and
    /// writable in that subclass, which Swift can match only with computed properties.
    fileprivate struct Values {
        var title: String = ""
        var body: String = ""
        var threadIdentifier: String = ""
        var categoryIdentifier: String = ""
        var userInfo: [AnyHashable: Any] = [:]
        var sound: UNNotificationSound?
        var attachments: [UNNotificationAttachment] = []
        var interruptionLevel: UNNotificationInterruptionLevel = .active
    }

    fileprivate var values = Values()

    open var title: String { values.title }
    open var body: String { values.body }
    open var threadIdentifier: String { values.threadIdentifier }
    open var categoryIdentifier: String { values.categoryIdentifier }
    open var userInfo: [AnyHashable: Any] { values.userInfo }
    open var sound: UNNotificationSound? { values.sound }
    open var attachments: [UNNotificationAttachment] { values.attachments }
    open var interruptionLevel: UNNotificationInterruptionLevel { values.interruptionLevel }
}

open class UNMutableNotificationContent: UNNotificationContent {
    open override var title: String {
        get { values.title }
        set { values.title = newValue }
    }
    open override var body: String {
        get { values.body }
        set { values.body = newValue }
    }
    open override var threadIdentifier: String {
        get { values.threadIdentifier }
        set { values.threadIdentifier = newValue }
    }
    open override var categoryIdentifier: String {
        get { values.categoryIdentifier }
        set { values.categoryIdentifier = newValue }
    }
    open override var userInfo: [AnyHashable: Any] {
        get { values.userInfo }
        set { values.userInfo = newValue }
    }
    open override var sound: UNNotificationSound? {
        get { values.sound }
        set { values.sound = newValue }
    }
    open override var attachments: [UNNotificationAttachment] {
        get { values.attachments }
        set { values.attachments = newValue }
    }
    open override var interruptionLevel: UNNotificationInterruptionLevel {
        get { values.interruptionLevel }
        set { values.interruptionLevel = newValue }
    }
}
