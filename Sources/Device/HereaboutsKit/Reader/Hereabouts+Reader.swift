import Foundation
import HereaboutsModel

/// A story that the reader was alerted to.
public struct PastAlert: Hashable, Sendable {
    /// When.
    public let time: Date
    /// The story as it was told, or as it has been corrected since.
    public let story: Story

    /// Creates one, as for a preview.
    public init(time: Date, story: Story) {
        (self.time, self.story) = (time, story)
    }
}

extension Hereabouts {
    /// What the reader wants more and less of. It is stored, and the alert's "mute" action changes it too.
    public var preferences: Preferences {
        get {
            let contents = notebook.contents
            var preferences = Preferences(mutedCategories: contents.mutedCategories, favorites: contents.favorites)
            (preferences.quietHours, preferences.wantsAlerts) = (contents.quietHours, contents.wantsAlerts)
            preferences.deals = contents.deals?.consent ?? DealConsent()
            return preferences
        }
        set {
            let old = preferences
            guard newValue != old else { return }
            // Only the differences are written, since before the first unlock the old value is not the stored one.
            change { notebook in
                notebook.mutedCategories.follow(from: old.mutedCategories, to: newValue.mutedCategories)
                notebook.favorites.follow(from: old.favorites, to: newValue.favorites)
                if newValue.quietHours != old.quietHours { notebook.quietHours = newValue.quietHours }
                if newValue.wantsAlerts != old.wantsAlerts {
                    notebook.wantsAlerts = newValue.wantsAlerts
                    notebook.hasLostChoices = nil
                }
            }
            if newValue.deals != old.deals { editDealNotes { ($0.consent, $0.retryAt) = (newValue.deals, nil) } }
            followReader()
            if isStarted, session.runtime.engine != nil { session.runtime.update(settings) }
            followDeals()
        }
    }

    /// The stories that the reader has kept for later, newest first. The alert's "read later" action adds to them.
    public var savedStories: [Story] { notebook.contents.saved.map(\.story) }

    /// Keeps a story, with its first place, in ``savedStories``.
    public func save(_ story: Story) {
        change { $0.saved = [StoryCard(story)] + $0.saved.filter { $0.id != story.id } }
    }

    /// Takes a story out of ``savedStories``.
    public func unsave(_ story: Story) {
        change { $0.saved.removeAll { $0.id == story.id } }
    }

    /// The last 100 alerts, newest first.
    public var history: [PastAlert] {
        notebook.contents.history.map { PastAlert(time: $0.time, story: $0.story.story) }
    }

    /// Treats stories as told, such as those that the reader has read in the app. They count towards no cap.
    public func markTold(_ storyIDs: some Sequence<String>) {
        let ids = Array(storyIDs)
        notebook.edit { $0.marked = Array(($0.marked + ids).suffix(Notebook.mostMarked)) }
        passOnMarkedStories()
    }

    /// Yields whenever ``preferences``, ``savedStories``, ``history`` or a permission may have changed, so that a view
    /// can read them again.
    public var changes: AsyncStream<Void> { changeStreams.stream() }

    func passOnMarkedStories() {
        guard session.runtime.engine != nil, case let ids = notebook.contents.marked, !ids.isEmpty else { return }
        receive(.markedTold(stories: ids))
        notebook.edit { $0.marked = [] }
    }

    func change(_ edit: @escaping (inout Notebook) -> Void) {
        notebook.edit(edit)
        changeStreams.send(())
    }
}

extension Set {
    fileprivate mutating func follow(from old: Set, to new: Set) {
        self = subtracting(old.subtracting(new)).union(new.subtracting(old))
    }
}
