import Foundation
import HereaboutsModel

/// What ``SystemTriggers`` needs from its owner, ``Hereabouts``.
@MainActor
protocol SystemTriggersDelegate: AnyObject {
    /// Whether the engine, which keeps the record of past alerts, is running, and so can be told that a trigger has
    /// fired.
    var isEngineRunning: Bool { get }

    /// Returns the stories that should have triggers now, each with the one place to watch.
    func storiesForSystemTriggers() -> [Story]
    /// Called once for each trigger that the system has shown.
    func systemTriggerDidFire(for stored: StoredStory)
}

/// Keeps iOS's location triggers in step with the stories that the engine (the part of the SDK that decides about
/// alerts) chooses for them.
///
/// A location trigger is a notification that iOS shows on entering a circle, without waking the app. Triggers stand in
/// for the engine when the user allows location only while using the app. iOS never says that a trigger has fired. So
/// the triggers that were added are listed in the *notebook*, which is the SDK's file of records, and one that iOS no
/// longer lists as pending counts as shown.
@MainActor
final class SystemTriggers {
    private enum Phase {
        case idle
        /// The system has been asked for its pending triggers.
        case updating
        /// Another update was asked for meanwhile, and runs when this one ends.
        case updatingWithAnotherQueued
    }

    private let notifier: any Notifier
    private let notebook: NotebookFile
    private weak var delegate: (any SystemTriggersDelegate)?
    private var phase = Phase.idle

    init(notifier: any Notifier, notebook: NotebookFile, delegate: any SystemTriggersDelegate) {
        self.notifier = notifier
        self.notebook = notebook
        self.delegate = delegate
    }

    /// Reports the triggers that have fired, removes those that are no longer wanted, and adds new ones.
    func update() {
        // Only one update runs at a time. If a second update added a trigger while the first was waiting for iOS's list
        // of pending ones, the list would lack that trigger, which would then be taken to have fired.
        guard phase == .idle else {
            phase = .updatingWithAnotherQueued
            return
        }
        phase = .updating
        notifier.pendingTriggers { [self] pendingIDs in
            reconcile(withPending: pendingIDs)
            let isAnotherQueued = phase == .updatingWithAnotherQueued
            phase = .idle
            if isAnotherQueued {
                update()
            }
        }
    }

    private func reconcile(withPending pendingIDs: Set<String>) {
        guard let delegate else { return }
        // The notebook lists each trigger as a `StoredStory`: a story with one place. A trigger's id is its story's.
        let previous = notebook.contents.systemTriggers
        let fired = previous.filter { !pendingIDs.contains($0.id) }

        // With no engine to tell, the triggers that fired stay in the notebook until there is one.
        var firedButUnreported: [StoredStory] = []
        if delegate.isEngineRunning {
            for stored in fired {
                delegate.systemTriggerDidFire(for: stored)
            }
        } else {
            firedButUnreported = fired
        }

        let wantedStories = delegate.storiesForSystemTriggers()
        let wanted = wantedStories.map(StoredStory.init)
        // A pending trigger is left alone only if its story is still wanted, with the same words and place.
        let unchangedIDs = previous.filter { pendingIDs.contains($0.id) && wanted.contains($0) }.map(\.id)
        notifier.removeTriggers(of: pendingIDs.subtracting(unchangedIDs).sorted())

        let current = wanted + firedButUnreported
        if current != previous {
            notebook.edit { $0.systemTriggers = current }
        }
        for story in wantedStories where !unchangedIDs.contains(story.id) {
            addTrigger(for: story)
        }
    }

    private func addTrigger(for story: Story) {
        // The closure is called only if iOS refuses the trigger.
        notifier.addTrigger(for: story) { [weak self] in
            // A refused trigger is never pending, so if it stayed in the notebook it would count as shown.
            self?.notebook.edit { notebook in notebook.systemTriggers.removeAll { $0.id == story.id } }
        }
    }
}
