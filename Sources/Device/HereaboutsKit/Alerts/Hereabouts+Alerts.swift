import Foundation
import HereaboutsModel

/// What a reader can do with an alert. The raw values identify a notification's actions, and alerts that an earlier
/// release posted have them too, so they must not change.
package enum AlertAction: String, Sendable {
    case open
    case readLater = "hereabouts.read-later"
    case mute = "hereabouts.mute"
}

extension Hereabouts {
    /// Acts on the reader's tap on an alert, or on one of its buttons.
    package func respond(_ action: AlertAction, to story: Story) {
        switch action {
        case .open:
            open(story)
        case .readLater:
            save(story)
        case .mute:
            guard let category = story.categories.first else { return }
            preferences.mutedCategories.insert(category)
        }
    }

    /// Hands the app the story that was tapped, once the app has a handler for it.
    func openTappedStory() {
        guard let story = tappedStory, let onOpen else { return }
        tappedStory = nil
        onOpen(story)
    }

    private func open(_ story: Story) {
        if story.isDealPushedByServer {
            // iOS may have shown the push without waking the app, so this tap can be the first news of it.
            recordVisiblePush(of: story, sent: platform.clock.now)
        }
        // A test alert is not in the history, and is not counted.
        if notebook.contents.hasAlert(ofStory: story.id) {
            usageReporter.countOpened(story)
        }
        tappedStory = story
        openTappedStory()
    }
}

extension Hereabouts: AlertPresenterDelegate {
    var inAppAlertHandler: (@MainActor (Story) -> Void)? {
        platform.isActive ? onForegroundAlert : nil
    }

    func recordAlert(of story: Story, at time: Date) {
        notebook.edit { $0.addAlert(of: story, at: time) }
        usageReporter.countShown(story)
    }

    func alertDidFail(of story: Story, at time: Date) {
        guard isStarted else { return }
        notebook.edit { $0.removeAlert(ofStory: story.id, at: time) }
        usageReporter.uncountShown(story)
        receive(.alertFailed(story: story.id))
    }

    func recordScheduledAlert(of story: Story) {
        notebook.edit { $0.deals.addScheduledAlert(of: story) }
    }

    func scheduledAlertDidFail(storyID: String) {
        receive(.alertFailed(story: storyID))
    }
}
