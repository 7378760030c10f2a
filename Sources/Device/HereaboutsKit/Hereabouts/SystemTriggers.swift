import Foundation
import HereaboutsModel

/// Keeps the system's location triggers in step with the engine's choice, while the app is not in front and may not be
/// woken. The system never says that one has fired, so one that is no longer pending counts as told.
@MainActor
final class SystemTriggers {
    /// The rest of the 20 are for the engine, while the app is open.
    private static let mostTriggers = 15

    private weak var owner: Hereabouts?
    private var isUpdating = false
    private var isStale = false

    init(owner: Hereabouts) {
        self.owner = owner
    }

    /// How many of the app's regions are set aside for triggers.
    var slots: Int {
        guard let owner, owner.configuration.systemTriggerCount > 0,
            owner.platform.location.locationAccess == .whenInUse,
            owner.platform.location.isLocationPrecise
        else { return 0 }
        return max(min(owner.configuration.systemTriggerCount, owner.configuration.regionBudget, Self.mostTriggers), 0)
    }

    func update() {
        guard let owner, slots > 0 || !owner.notebook.contents.triggers.isEmpty else { return }
        // A list of what is pending is good only if nothing was added while it was on its way.
        isStale = isUpdating
        guard !isUpdating else { return }
        isUpdating = true
        owner.platform.notifier.pendingTriggers { [self] pending in
            reconcile(with: pending)
            isUpdating = false
            if isStale { update() }
        }
    }

    private func reconcile(with pending: Set<String>) {
        guard let owner else { return }
        let (before, now) = (owner.notebook.contents.triggers, owner.platform.clock.now)
        let fired = before.filter { !pending.contains($0.id) }
        // Without an engine to tell, those that fired stay listed until there is one.
        let hasEngine = owner.session.runtime.engine != nil
        for card in fired where hasEngine {
            owner.notebook.edit { $0.note(card.story, toldAt: now) }
            owner.count(card.story, shown: 1)
            owner.receive(.triggered(PlaceKey(story: card.id, place: card.place?.id ?? card.id)))
        }
        let wanted = choice(for: owner, at: now)
        let cards = wanted.map(StoryCard.init)
        let kept = before.filter { pending.contains($0.id) && cards.contains($0) }
        owner.platform.notifier.removeTriggers(of: pending.subtracting(kept.map(\.id)).sorted())
        let after = cards + (hasEngine ? [] : fired)
        if after != before { owner.notebook.edit { $0.triggers = after } }
        for story in wanted where !kept.contains(where: { $0.id == story.id }) {
            owner.platform.notifier.addTrigger(for: story) { [weak owner] in
                owner?.notebook.edit { $0.triggers.removeAll { $0.id == story.id } }
            }
        }
    }

    private func choice(for owner: Hereabouts, at now: Date) -> [Story] {
        let runtime = owner.session.runtime
        guard let engine = runtime.engine, !owner.platform.isActive, owner.platform.notifier.mayNotify else {
            return []
        }
        // The app's own regions come first.
        let free = slots + min(engine.state.conditions.regionSlots, 0)
        return engine.triggerPlaces(upTo: free, at: now).compactMap { runtime.library.alert(for: $0)?.story }
    }
}
