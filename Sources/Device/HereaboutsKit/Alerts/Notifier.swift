import Foundation
import HereaboutsModel

/// The phone's notification centre, in terms of stories. Each ``Platform`` has one.
///
/// The runtime does not use it directly. Its alerts pass through ``AlertPresenter``, which may show them in the app.
@MainActor
package protocol Notifier: AnyObject {
    /// Whether the reader allows notifications.
    var mayNotify: Bool { get }

    // MARK: Alerts

    /// Shows a story's alert, and calls `onFailure` if the system refuses it.
    ///
    /// - Parameter isSilent: Whether the alert goes to the list with no sound, and without lighting the screen.
    func post(_ story: Story, isSilent: Bool, afterSeconds: TimeInterval, onFailure: @escaping @MainActor () -> Void)
    /// Has the system show a story's alert at a later time, and calls `onFailure` if the system refuses it.
    func schedule(_ story: Story, at time: Date, onFailure: @escaping @MainActor () -> Void)
    /// Cancels the alerts of these stories that have not been shown yet.
    func cancelPendingAlerts(of storyIDs: [String])
    /// Cancels the pending alerts of these stories, and clears those that have been shown.
    func removeAlerts(of storyIDs: [String])
    /// Removes all of the SDK's notifications, pending or delivered.
    func removeAll()

    // MARK: Location triggers, which the system shows on entering a place, without waking the app

    /// Gives the ids of the stories whose triggers have not fired.
    func pendingTriggers(completion: @escaping @MainActor (Set<String>) -> Void)
    /// Adds a trigger at a story's first place, and calls `onFailure` if the system refuses it.
    func addTrigger(for story: Story, onFailure: @escaping @MainActor () -> Void)
    func removeTriggers(of storyIDs: [String])
}
