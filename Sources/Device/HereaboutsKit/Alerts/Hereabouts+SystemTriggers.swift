import Foundation
import HereaboutsModel

// When iOS's location triggers are used, and for which stories. A trigger is a notification that iOS shows on entering
// a circle, without waking the app. `SystemTriggers` adds and removes them.
extension Hereabouts: SystemTriggersDelegate {
    /// Each trigger takes one of the app's 20 regions. This leaves five for the engine, for while the app is open.
    private static let maxSystemTriggers = 15

    /// How many of the app's regions are set aside for triggers. There are none unless the app has opted in, and the
    /// reader allows precise location only while using the app.
    var systemTriggerSlots: Int {
        guard configuration.systemTriggerCount > 0 else { return 0 }
        guard platform.location.locationAccess == .whenInUse, platform.location.isLocationPrecise else { return 0 }
        let slots = min(configuration.systemTriggerCount, configuration.regionBudget, Self.maxSystemTriggers)
        return max(slots, 0)
    }

    /// Brings the triggers up to date, if there should be any or there are some left over.
    func updateSystemTriggers() {
        guard systemTriggerSlots > 0 || !notebook.contents.systemTriggers.isEmpty else { return }
        systemTriggers.update()
    }

    func storiesForSystemTriggers() -> [Story] {
        // While the app is in front, the engine tells stories itself.
        guard let engine = runtime.engine, !platform.isActive, platform.notifier.mayNotify else { return [] }
        // The engine's count of free regions is negative if the app's own regions have taken some of the triggers'
        // slots.
        let slotsTakenByApp = max(-engine.state.conditions.regionSlots, 0)
        let places = engine.triggerPlaces(upTo: systemTriggerSlots - slotsTakenByApp, at: platform.clock.now)
        return places.compactMap { runtime.library.alert(for: $0)?.story }
    }

    func systemTriggerDidFire(for stored: StoredStory) {
        recordAlert(of: stored.story, at: platform.clock.now)
        receive(.triggered(PlaceKey(story: stored.id, place: stored.place?.id ?? stored.id)))
    }
}
