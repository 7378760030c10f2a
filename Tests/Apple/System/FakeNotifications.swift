import Foundation
import Synchronization
import UserNotifications

/// The notification daemon. Unlike the others, it may be called from any thread.
final class FakeNotifications: NotificationDaemon, @unchecked Sendable {
    var authorization = UNAuthorizationStatus.authorized
    var answer = UNAuthorizationStatus.authorized
    var refuses: (UNNotificationRequest) -> Bool = { _ in false }
    var now: () -> Date = { .distantPast }
    var delivered: [UNNotificationRequest] {
        get { lock.withLock { lists.delivered } }
        set { lock.withLock { lists.delivered = newValue } }
    }
    var pending: [UNNotificationRequest] {
        get { lock.withLock { lists.pending } }
        set { lock.withLock { lists.pending = newValue } }
    }
    var categories: Set<UNNotificationCategory> {
        get { lock.withLock { lists.categories } }
        set { lock.withLock { lists.categories = newValue } }
    }
    /// Each time that the reader was alerted.
    private(set) var shown: [(time: Date, request: UNNotificationRequest)] = []
    let callCount = Atomic(0)

    private let lock = NSLock()
    private var lists = (
        delivered: [UNNotificationRequest](), pending: [UNNotificationRequest](),
        categories: Set<UNNotificationCategory>()
    )
    private var due: [String: Date] = [:]

    func noteCall() { callCount.add(1, ordering: .relaxed) }

    func prompt() -> Bool {
        if authorization == .notDetermined { authorization = answer }
        return authorization == .authorized
    }

    func add(_ request: UNNotificationRequest) -> Bool {
        guard authorization == .authorized || authorization == .provisional, !refuses(request) else { return false }
        pending = pending.filter { $0.identifier != request.identifier } + [request]
        due[request.identifier] = (request.trigger as? UNTimeIntervalNotificationTrigger).map {
            now() + $0.timeInterval
        }
        if request.trigger == nil { fire(request.identifier) }
        return true
    }

    func fireWhatIsDue() {
        for (id, time) in due where time <= now() { fire(id) }
    }

    func fire(_ id: String) {
        due[id] = nil
        guard let request = pending.first(where: { $0.identifier == id }) else { return }
        pending.removeAll { $0 === request }
        delivered = delivered.filter { $0.identifier != id } + [request]
        shown.append((now(), request))
        // The system takes an attachment's file.
        for attachment in request.content.attachments { try? FileManager.default.removeItem(at: attachment.url) }
    }
}
