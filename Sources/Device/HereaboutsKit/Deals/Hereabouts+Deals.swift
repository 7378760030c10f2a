import Foundation
import HereaboutsModel
import HereaboutsText
import HereaboutsWire

extension Hereabouts {
    /// The random id under which the server knows this install, for a test send. Nil until it has registered.
    public var installID: String? { dealNotes.registered == nil ? nil : dealNotes.install?.id }

    /// Takes the token that iOS gives to `application(_:didRegisterForRemoteNotificationsWithDeviceToken:)`. It goes to the
    /// server only while the reader wants deals.
    public func setDeviceToken(_ token: Data) {
        guard configuration.deals != nil else { return }
        let hex = token.map { String($0 >> 4, radix: 16) + String($0 & 15, radix: 16) }.joined()
        editDealNotes { $0.token = hex }
        registrar.update()
    }

    /// Counts a deal as redeemed in its funnel, once, if the app reports counts.
    public func markRedeemed(_ deal: Story) {
        tally(deal.id, "redeemed")
        reportDealEvents()
    }

    /// Returns false, and never completes, if the push is not ours. Otherwise it completes exactly once, within 24 seconds.
    package func handlePush(_ payload: JSONValue, completion: @escaping @MainActor (PushResult) -> Void) -> Bool {
        guard payload[DealPush.key] != nil else { return false }
        if let push = try? DealPush(payload: payload) {
            pushes.append(PushHandling(push, for: self, completion: completion))
            followReader()
            followDeals()
        } else {
            completion(.failed)
        }
        return true
    }

    package var lastFix: Fix? { session.runtime.engine?.state.lastFix }
    /// The newest first.
    package var recentDecisions: [Decision] {
        notebook.contents.decisions.map { Decision($0.outcome, $0.key, because: $0.reason, at: $0.time) }
    }

    var dealNotes: DealNotes { notebook.contents.deals ?? DealNotes() }
    var takesDeals: Bool { configuration.deals != nil && preferences.wantsAlerts && dealNotes.consent.wantsDeals }

    func editDealNotes(_ change: @escaping (inout DealNotes) -> Void) {
        notebook.edit { notebook in
            var notes = notebook.deals ?? DealNotes()
            change(&notes)
            notebook.deals = notes
        }
    }

    /// Told whenever the runtime may have finished something.
    func followDeals() {
        registrar.update()
        for push in pushes { push.advance(self) }
        pushes.removeAll(where: \.isFinished)
    }

    func observeDeals(_ step: Step, _ decisions: [Decision]) {
        for push in pushes { push.note(step) }
        for decision in decisions {
            if decision.reason == .scheduled,
                let story = dealNotes.scheduled.last(where: { $0.id == decision.storyID })?.story
            {
                notebook.edit { $0.note(story, toldAt: decision.time) }
                count(story, shown: 1)
            }
            let isNews =
                decision.outcome != .alerted
                && ![.notLive, .noConsent, .alreadyTold, .expired].contains(decision.reason)
            if isNews, takesDeals, session.runtime.library.alert(for: decision.key)?.story.isDeal == true {
                tally(decision.storyID, decision.reason.rawValue)
            }
        }
        guard step.effects.contains(.endCheck), takesDeals else { return }
        // A deal that is over leaves the notification centre.
        let over = history.filter {
            (0..<86_400).contains(step.time.since($0.story.schedule.end ?? .distantFuture)) && $0.story.isDeal
        }
        platform.notifier.remove(over.map(\.story.id), isPendingOnly: false)
        if platform.isActive { reportDealEvents() }
    }

    func notePush(of story: Story, sent: Date) {
        // A test send is no deal, and starts no gap.
        guard story.isDeal, !history.contains(where: { $0.story.id == story.id }) else { return }
        notebook.edit { $0.note(story, toldAt: sent) }
        count(story, shown: 1)
        receive(.dealPushed(story: story.id, sent: sent))
    }

    func tally(_ deal: String, _ name: String) {
        let event = DealEvent(deal: deal, event: name)
        guard configuration.reportsCounts, takesDeals, !dealNotes.tallied.contains(event) else { return }
        editDealNotes {
            ($0.tallied, $0.unreported) = ($0.tallied.suffix(500) + [event], $0.unreported.suffix(500) + [event])
        }
    }

    /// They go with no id, and with a later request than the wake-up that they are about, unless the app is open.
    func reportDealEvents() {
        let due = Array(dealNotes.unreported.prefix(DealEvent.maxPerReport))
        guard !due.isEmpty, let url = configuration.places.server?.appendingPathComponent("v1/deal-events") else {
            return
        }
        editDealNotes { $0.unreported.removeAll(where: due.contains) }
        let report: JSONValue = ["events": due.sorted { ($0.deal, $0.event) < ($1.deal, $1.event) }]
        send(report, to: url) { $0.editDealNotes { $0.unreported += due } }
    }

    var dealProblems: [Problem] {
        guard configuration.deals != nil else { return [] }
        guard configuration.places.server != nil else {
            return [
                Problem(
                    "deals_need_server", "Deals need a server.",
                    remedy: "Use PlaceSource.server, with an http or https address.", stopsAlerts: false)
            ]
        }
        guard takesDeals else { return [] }
        guard dealNotes.token != nil else {
            return [
                Problem(
                    "no_device_token",
                    "iOS has given no device token, so deals come only when the phone wakes by itself.",
                    remedy:
                        "Add the Push Notifications capability, and pass the app delegate's token to setDeviceToken.",
                    stopsAlerts: false)
            ]
        }
        return registrar.failure.map {
            [
                Problem(
                    "not_registered", "The install is not registered: \($0).",
                    remedy: "Check the server's address and log.", stopsAlerts: false)
            ]
        } ?? []
    }
}
