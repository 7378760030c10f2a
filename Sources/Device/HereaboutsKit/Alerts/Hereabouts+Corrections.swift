import Foundation
import HereaboutsModel

// What happens to past alerts and saved stories when the publisher withdraws or corrects a story.
extension Hereabouts {
    /// Clears the notifications of stories that have been withdrawn or reworded, and gives the history and the saved
    /// stories the new words. It is called after each round of downloads.
    func applyCorrections() {
        guard let catalog = runtime.sync?.catalog else { return }
        let contents = notebook.contents

        // Deals are left out here. Their notifications are cleared when they end, or when a push recalls them.
        let alertedStories = contents.alerts.map(\.stored).filter { !$0.story.isDeal }
        let outdated = alertedStories.filter { catalog.isWithdrawn($0.story) || correction(of: $0) != nil }
        platform.notifier.removeAlerts(of: outdated.map(\.id))

        let alerts = contents.alerts.map { alert in
            Notebook.AlertRecord(time: alert.time, stored: correction(of: alert.stored) ?? alert.stored)
        }
        let savedStories = contents.savedStories.map { correction(of: $0) ?? $0 }
        guard alerts != contents.alerts || savedStories != contents.savedStories else { return }
        editNotebookAndNotify { notebook in
            notebook.alerts = alerts
            notebook.savedStories = savedStories
        }
    }

    /// Returns a story as it now stands. Nil if its words and image are the same, or if the phone does not have it.
    private func correction(of stored: StoredStory) -> StoredStory? {
        guard let story = runtime.library.story(stored.id) else { return nil }
        let samePlace = story.places.first { $0.id == stored.place?.id }
        guard let place = samePlace ?? story.places.first else { return nil }

        let current = story.told(at: place)
        let old = stored.story
        let isUnchanged = current.title == old.title && current.blurb == old.blurb && current.image == old.image
        return isUnchanged ? nil : StoredStory(current)
    }
}
