import Foundation
import HereaboutsModel

/// What a reader can do with an alert.
package enum AlertAction: String, Sendable {
    case open
    case readLater = "hereabouts.read-later"
    case mute = "hereabouts.mute"
}

extension Hereabouts {
    package func respond(_ action: AlertAction, to story: Story) {
        switch action {
        case .open:
            if story.kind.route?.isVisible == true { notePush(of: story, sent: platform.clock.now) }
            if history.contains(where: { $0.story.id == story.id }) { count(story, opened: 1) }
            waitingStory = story
            openWaitingStory()
        case .readLater: save(story)
        case .mute: if let topic = story.categories.first { preferences.mutedCategories.insert(topic) }
        }
    }

    func openWaitingStory() {
        guard let story = waitingStory, let onOpen else { return }
        waitingStory = nil
        onOpen(story)
    }

    fileprivate var showsInApp: Bool { platform.isActive && onForegroundAlert != nil }

    fileprivate func announce(_ alert: Alert) {
        let (story, now) = (alert.story, platform.clock.now)
        notebook.edit { $0.note(story, toldAt: now) }
        count(story, shown: 1)
        if platform.isActive, !alert.isSilent, let onForegroundAlert { return onForegroundAlert(story) }
        let failed: @MainActor () -> Void = { [weak self] in
            guard let self, isStarted else { return }
            notebook.edit { $0.history.removeAll { $0.story.id == story.id && $0.time == now } }
            count(story, shown: -1)
            receive(.alertFailed(story: story.id))
        }
        // iOS may take a notification that it will not show.
        guard platform.notifier.mayNotify else { return failed() }
        platform.notifier.post(story, isSilent: alert.isSilent, afterSeconds: 0, failed: failed)
    }
}

/// The runtime's way to the reader: the app if it is in front and wants the story, and otherwise a notification.
@MainActor
final class Announcer: @preconcurrency NotificationPort {
    private weak var owner: Hereabouts?

    init(owner: Hereabouts) {
        self.owner = owner
    }

    var mayNotify: Bool { owner.map { $0.platform.notifier.mayNotify || $0.showsInApp } ?? false }

    func post(_ alert: Alert) { owner?.announce(alert) }

    func schedule(_ alert: Alert, at time: Date) {
        owner?.editDealNotes {
            $0.scheduled = $0.scheduled.filter { $0.id != alert.key.story }.suffix(2) + [StoryCard(alert.story)]
        }
        owner?.platform.notifier.schedule(alert.story, at: time) { [weak owner] in
            owner?.receive(.alertFailed(story: alert.key.story))
        }
    }

    func unschedule(story: String) {
        owner?.platform.notifier.remove([story], isPendingOnly: true)
    }
}
