#if IOS_FRAMEWORKS
    import CoreLocation
    import Foundation
    import HereaboutsModel
    import HereaboutsText
    import UserNotifications

    /// The notification centre. It calls back on a queue of its own, where a closure that belonged to the main actor would
    /// trap, so each handler is `Sendable` and passes on only values.
    @MainActor
    final class NotificationAdapter: Notifier {
        /// How long an alert waits for its image.
        private static let imageSeconds = 5.0
        /// When it comes without one if the app is suspended or killed meanwhile.
        private static let fallbackSeconds = 8.0

        /// As it was when last asked.
        private(set) var status: UNAuthorizationStatus?
        private let host: AppHost
        private let lifecycle: Lifecycle
        private let configuration: Hereabouts.Configuration
        private var awaitedImages: [UUID: AppHost.Cancel] = [:]

        init(_ host: AppHost, _ lifecycle: Lifecycle, _ configuration: Hereabouts.Configuration) {
            (self.host, self.lifecycle, self.configuration) = (host, lifecycle, configuration)
        }

        var mayNotify: Bool { status != .denied && status != .notDetermined }
        var hasDelegate: Bool { center.delegate != nil }

        /// iOS does not say when the reader changes the setting.
        func refresh(then finish: @escaping @MainActor @Sendable (_ hasChanged: Bool) -> Void) {
            center.getNotificationSettings { @Sendable settings in
                let status = settings.authorizationStatus
                onMain { [self] in
                    let hasChanged = self.status != status
                    self.status = status
                    finish(hasChanged)
                }
            }
        }

        func request() async {
            await withCheckedContinuation { (done: CheckedContinuation<Void, Never>) in
                center.requestAuthorization(options: [.alert, .sound]) { @Sendable _, _ in done.resume() }
            }
        }

        /// Setting categories replaces the app's, so it is done only if ours are missing, and never at launch, when the app
        /// could be setting its own between our read and our write.
        func joinCategories() {
            let (readLater, mute) = (configuration.readLaterTitle, configuration.muteTitle)
            center.getNotificationCategories { @Sendable all in
                guard let joined = StoryNotification.categories(joining: all, readLater: readLater, mute: mute) else {
                    return
                }
                UNUserNotificationCenter.current().setNotificationCategories(joined)
            }
        }

        func post(
            _ story: Story, isSilent: Bool, afterSeconds delay: TimeInterval, failed: @escaping @MainActor () -> Void
        ) {
            joinCategories()
            let start = host.now()
            let send = {
                [self]
                (image: UNNotificationAttachment?, seconds: TimeInterval, failed: @escaping @MainActor () -> Void) in
                let (content, wait) = (
                    StoryNotification.content(of: story, at: start, isSilent: isSilent),
                    seconds - host.now().since(start)
                )
                content.attachments = image.map { [$0] } ?? []
                let trigger = wait > 0 ? UNTimeIntervalNotificationTrigger(timeInterval: wait, repeats: false) : nil
                add(
                    UNNotificationRequest(
                        identifier: StoryNotification.identifier(of: story), content: content, trigger: trigger),
                    failed: failed)
            }
            guard let url = story.image, url.isFileURL || configuration.fetchesImages else {
                return send(nil, delay, failed)
            }

            // The text goes to the system first, on a timer, and the whole alert then takes its place.
            var hasFallback = true
            send(nil, delay + Self.fallbackSeconds) { hasFallback = false }
            fetchImage(at: url) { [host] data in
                guard !hasFallback || host.now().since(start) < delay + Self.fallbackSeconds - 1 else { return }
                let sendText: @MainActor () -> Void = { send(nil, delay) { if !hasFallback { failed() } } }
                guard let image = data.flatMap(StoryNotification.attachment) else { return sendText() }
                let file = image.url
                send(image, delay) {
                    try? FileManager.default.removeItem(at: file)
                    sendText()
                }
            }
        }

        func schedule(_ story: Story, at time: Date, failed: @escaping @MainActor () -> Void) {
            joinCategories()
            let trigger = UNTimeIntervalNotificationTrigger(
                timeInterval: max(time.since(host.now()), 1), repeats: false)
            add(
                UNNotificationRequest(
                    identifier: StoryNotification.identifier(of: story),
                    content: StoryNotification.content(of: story, at: time),
                    trigger: trigger), failed: failed)
        }

        func remove(_ storyIDs: [String], isPendingOnly: Bool) {
            guard !storyIDs.isEmpty else { return }
            let alerts = storyIDs.flatMap(StoryNotification.alertIdentifiers)
            center.removePendingNotificationRequests(withIdentifiers: alerts)
            guard !isPendingOnly else { return }
            let triggers = storyIDs.map { StoryNotification.triggerPrefix + $0 }
            center.removeDeliveredNotifications(withIdentifiers: alerts + triggers)
        }

        func pendingTriggers(then finish: @escaping @MainActor (Set<String>) -> Void) {
            let need = Lifecycle.Need.notification(UUID())
            lifecycle.set(need, held: true)
            center.getPendingNotificationRequests { @Sendable [lifecycle] requests in
                let prefix = StoryNotification.triggerPrefix
                let ids = requests.map(\.identifier).filter { $0.utf8.starts(with: prefix.utf8) }.map {
                    String(decoding: $0.utf8.dropFirst(prefix.utf8.count), as: UTF8.self)
                }
                onMain {
                    finish(Set(ids))
                    lifecycle.set(need, held: false)
                }
            }
        }

        func addTrigger(for story: Story, failed: @escaping @MainActor () -> Void) {
            guard let circle = story.places.first?.area.bounds else { return failed() }
            let id = StoryNotification.triggerPrefix + story.id
            let trigger = UNLocationNotificationTrigger(
                region: CLCircularRegion(circle, identifier: id, reportsEntry: true), repeats: false)
            add(
                UNNotificationRequest(
                    identifier: id, content: StoryNotification.content(of: story, at: host.now()), trigger: trigger),
                failed: failed)
        }

        func removeTriggers(of storyIDs: [String]) {
            guard !storyIDs.isEmpty else { return }
            center.removePendingNotificationRequests(
                withIdentifiers: storyIDs.map { StoryNotification.triggerPrefix + $0 })
        }

        func removeAll() {
            for id in Array(awaitedImages.keys) { stopAwaitingImage(id) }
            center.getPendingNotificationRequests { @Sendable requests in
                let ids = requests.map(\.identifier).filter(\.isOurs)
                UNUserNotificationCenter.current().removePendingNotificationRequests(withIdentifiers: ids)
            }
            center.getDeliveredNotifications { @Sendable notifications in
                let ids = notifications.map(\.request.identifier).filter(\.isOurs)
                UNUserNotificationCenter.current().removeDeliveredNotifications(withIdentifiers: ids)
            }
        }

        private var center: UNUserNotificationCenter { .current() }

        private func add(_ request: UNNotificationRequest, failed: @escaping @MainActor () -> Void) {
            let need = Lifecycle.Need.notification(UUID())
            lifecycle.set(need, held: true)
            center.add(request) { @Sendable [lifecycle] error in
                let hasFailed = error != nil
                onMain {
                    if hasFailed { failed() }
                    lifecycle.set(need, held: false)
                }
            }
        }

        /// Finishes once, with nil if no image came in time.
        private func fetchImage(at url: URL, then finish: @escaping @MainActor (Data?) -> Void) {
            let id = UUID()
            let finishOnce: @MainActor @Sendable (Data?) -> Void = { [self] data in
                guard awaitedImages[id] != nil else { return }
                finish(data)
                stopAwaitingImage(id)
            }
            lifecycle.set(.notification(id), held: true)
            awaitedImages[id] = host.after(Self.imageSeconds) { finishOnce(nil) }
            host.download(Download(url: url)) { reply in onMain { finishOnce(reply?.status == 200 ? reply?.body : nil) }
            }
        }

        private func stopAwaitingImage(_ id: UUID) {
            awaitedImages.removeValue(forKey: id)?()
            lifecycle.set(.notification(id), held: false)
        }
    }
#endif
