import Foundation
import HereaboutsModel
import HereaboutsText

// Deals are stories that the server also announces by push. This file has the app's calls, and what follows each of the
// engine's steps. `Hereabouts+Pushes.swift` takes the pushes, and `Hereabouts+Registration.swift` registers the
// install.
extension Hereabouts {
    /// How long after a deal's end its notification is still looked for, to be cleared.
    private static let endedDealCleanUpSeconds = 24 * 3600.0
    /// Reasons for not telling a deal that are not reported, because the deal was not on offer to this reader then.
    private static let unreportedReasons: Set<Decision.Reason> = [.notLive, .noConsent, .alreadyTold, .expired]

    /// The random id under which the server knows this install, for a test send. Nil until the install has registered.
    public var installID: String? {
        let deals = notebook.contents.deals
        guard deals.registrationHash != nil else { return nil }
        return deals.install?.id
    }

    /// Takes the token that iOS gives to `application(_:didRegisterForRemoteNotificationsWithDeviceToken:)`. The token
    /// goes to the server only while the reader wants deals.
    public func setDeviceToken(_ token: Data) {
        guard configuration.deals != nil else { return }
        let hexToken = token.map { String(format: "%02x", $0) }.joined()
        notebook.edit { $0.deals.deviceToken = hexToken }
        registrar.update()
    }

    /// Counts a deal as redeemed in the server's statistics, once, if the app reports counts.
    public func markRedeemed(_ deal: Story) {
        usageReporter.countDealEvent("redeemed", dealID: deal.id)
        usageReporter.sendDealEvents()
    }

    /// Whether the app offers deals, and the reader wants them.
    package var takesDeals: Bool {
        configuration.deals != nil && notebook.contents.wantsDeals
    }

    /// Moves the registration and any unanswered pushes along. It is called whenever the runtime may have finished
    /// something that they were waiting for.
    func advanceDealWork() {
        registrar.update()
        for handler in pushHandlers {
            handler.advance()
        }
        pushHandlers.removeAll(where: \.isFinished)
    }

    /// Keeps the history, the statistics and the notification centre up to date with what the engine did about deals.
    func updateDeals(after step: Step) {
        for handler in pushHandlers {
            handler.observe(step)
        }
        for decision in step.madeDecisions {
            recordIfScheduledAlertWasShown(decision)
            countIfDealWasWithheld(decision)
        }
        guard step.effects.contains(.endCheck), takesDeals else { return }
        clearNotificationsOfEndedDeals(at: step.time)
        // In the background, events wait for a later download, so that a report's time does not give away an alert's.
        if platform.isActive {
            usageReporter.sendDealEvents()
        }
    }

    /// The system shows a scheduled alert without waking the app, so it joins the history only when the engine sees
    /// that its time has passed.
    private func recordIfScheduledAlertWasShown(_ decision: Decision) {
        guard decision.reason == .scheduled else { return }
        let scheduledAlerts = notebook.contents.deals.scheduledAlerts
        guard let stored = scheduledAlerts.last(where: { $0.id == decision.storyID }) else { return }
        recordAlert(of: stored.story, at: decision.time)
    }

    private func countIfDealWasWithheld(_ decision: Decision) {
        guard decision.outcome != .alerted, !Self.unreportedReasons.contains(decision.reason), takesDeals else {
            return
        }
        guard let alert = runtime.library.alert(for: decision.key), alert.story.isDeal else { return }
        usageReporter.countDealEvent(decision.reason.rawValue, dealID: decision.storyID)
    }

    private func clearNotificationsOfEndedDeals(at now: Date) {
        let endedDeals = history.map(\.story).filter { story in
            guard story.isDeal, let end = story.schedule.end else { return false }
            return (0..<Self.endedDealCleanUpSeconds).contains(now.since(end))
        }
        platform.notifier.removeAlerts(of: endedDeals.map(\.id))
    }
}

extension Story {
    /// Whether this is a deal for which the server chooses the readers, and sends them a push that is itself the alert.
    var isDealPushedByServer: Bool {
        kind.route?.isVisible ?? false
    }
}
