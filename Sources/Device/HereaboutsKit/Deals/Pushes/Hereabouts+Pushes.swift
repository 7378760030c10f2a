import Foundation
import HereaboutsModel
import HereaboutsText
import HereaboutsWire

extension Hereabouts {
    /// Starts handling a push. The completion is called exactly once, within 24 seconds, if the push is the SDK's.
    ///
    /// - Returns: False if the push is not the SDK's, in which case the completion is never called.
    package func handlePush(_ payload: JSONValue, completion: @escaping @MainActor (PushResult) -> Void) -> Bool {
        guard payload[DealPush.key] != nil else { return false }
        guard let push = try? DealPush(payload: payload) else {
            completion(.failed)
            return true
        }
        pushHandlers.append(PushHandler(push, work: backgroundWork, delegate: self, completion: completion))
        runEngineUnlessOptedOut()
        advanceDealWork()
        return true
    }
}

extension Hereabouts: PushHandlerDelegate {
    var pushReadiness: PushHandler.Readiness {
        guard isStarted else { return .unwanted }
        // Until the notebook can be read, it is not known whether the reader wants deals.
        if notebook.isOpen, !takesDeals { return .unwanted }
        guard let engine = runtime.engine else { return .waitingForEngine }
        return .ready(
            PushHandler.RuntimeStatus(
                canLocate: engine.state.conditions.canLocate, isIdle: runtime.isIdle,
                changedDownloadCount: runtime.sync?.catalog.changedDownloadCount ?? 0,
                didDownloadFail: runtime.syncFailure != nil))
    }

    func recordVisiblePush(of story: Story, sent: Date) {
        // A test send from the editor is not a deal, so it stays out of the history and delays no other alert.
        guard story.isDeal, !notebook.contents.hasAlert(ofStory: story.id) else { return }
        recordAlert(of: story, at: sent)
        receive(.dealPushed(story: story.id, sent: sent))
    }

    func recallDeals(_ dealIDs: [String]) {
        platform.notifier.removeAlerts(of: dealIDs)
        // Marking a recalled deal as told makes the engine drop its scheduled alert, and not schedule it again.
        if let scheduledID = runtime.engine?.state.scheduledStoryID, dealIDs.contains(scheduledID) {
            receive(.markedTold(stories: [scheduledID]))
        }
    }

    func checkForDeals(usesCachedFix: Bool) {
        runtime.checkForDeals(usesCachedFix: usesCachedFix)
    }
}
