import Foundation
import HereaboutsModel
import HereaboutsStorage
import HereaboutsText
import HereaboutsWire

/// Keeps the server's record of this install in step with the phone, and has it deleted when the reader withdraws consent.
@MainActor
final class Registrar {
    /// A record that has not changed is sent again after this long, so that the server knows that the phone is still there.
    private static let renewalSeconds = 86_400.0
    private static let locationRenewalSeconds = 1800.0
    /// About 550 m from north to south.
    private static let coarseDegrees = 0.005
    /// Further than this from every story and deal, a phone reports no tile or location. A first deal may still be posted
    /// an hour's drive from any story.
    private static let reachMeters = 100_000.0
    private static let retrySeconds = 300.0
    /// For a server that takes no installs because it has no push key. It will not have one in five minutes either.
    private static let closedRetrySeconds = 3500.0

    private weak var owner: Hereabouts?
    private let deletions: PendingDeletions
    private var request: UUID?
    private var hasAskedForToken = false
    /// Why the last try failed.
    private(set) var failure: String?

    init(owner: Hereabouts) {
        self.owner = owner
        deletions = PendingDeletions(in: owner.platform.folder.lastingSibling)
    }

    /// Sends whatever the server lacks. It is cheap when that is nothing.
    func update() {
        retryDeletions()
        guard let owner, owner.notebook.isOpen, request.map(owner.session.runtime.errands.contains) != true else {
            return
        }
        let (notes, now) = (owner.dealNotes, owner.platform.clock.now)
        if owner.takesDeals, owner.isStarted, !hasAskedForToken, owner.session.runtime.engine != nil {
            // A token can change, so Apple wants it asked for at every launch.
            hasAskedForToken = true
            owner.platform.registerForPushes()
        }
        guard !(0..<3600).contains(notes.retryAt?.since(now) ?? -1) else { return }
        guard owner.takesDeals else { return notes.install.map { send($0, nil) } ?? () }
        guard let token = notes.token, let engine = owner.session.runtime.engine, !engine.state.isChecking else {
            return
        }
        // The config says whether the phone is near enough to report where it is.
        guard owner.session.runtime.publisherConfig != nil else { return }
        let registration = registration(token, engine, owner)
        var settled = registration
        // The fix's time and its jitter are no news.
        settled.location = registration.location.map {
            Fix(time: .distantPast, coordinate: Self.snap($0.coordinate, to: Self.coarseDegrees / 5), accuracyMeters: 0)
        }
        let (mark, age) = (settled.json.line.derivedID, abs(now.since(notes.registeredAt ?? .distantPast)))
        let isMovingOn = engine.state.travel == .inVehicle && registration.dailyPushes == 0 && age < 900
        let sharesPlace = registration.location != nil || !registration.shops.isEmpty
        guard
            mark != notes.registered && !isMovingOn
                || age > (sharesPlace ? Self.locationRenewalSeconds : Self.renewalSeconds)
        else { return }
        let install = notes.install ?? DealNotes.Install(created: now)
        owner.editDealNotes { $0.install = install }
        send(install, registration, mark: mark)
    }

    /// Has the server delete the install, now or as soon as it can be reached. The notebook may then be erased.
    func deleteInstall() throws(StorageError) {
        guard let install = owner?.dealNotes.install, let url = url(of: install) else { return }
        try deletions.add(url, secret: install.secret)
        retryDeletions()
    }

    func retryDeletions() {
        // A registration that is on its way could arrive after the deletion, and bring the install back.
        guard let owner, request == nil else { return }
        deletions.send(for: owner)
    }

    private func url(of install: DealNotes.Install) -> URL? {
        owner?.configuration.places.server?.appendingPathComponent("v1/installs/\(install.id)")
    }

    private func registration(_ token: String, _ engine: Engine, _ owner: Hereabouts) -> Registration {
        let (settings, now, zone) = (engine.settings, owner.platform.clock.now, owner.platform.clock.timeZone)
        let (consent, topics) = (
            settings.preferences.deals,
            { (names: Set<String>) in
                Array(
                    names.map { String($0.topic.prefix(200).unicodeScalars.prefix(200)) }.sorted().prefix(
                        Registration.maxListEntries))
            }
        )
        var record = Registration(token: token)
        (record.isSandbox, record.city) = (
            owner.configuration.deals?.environment == .sandbox, owner.configuration.deals?.city
        )
        let fix = engine.state.lastFix.flatMap { isWithinReach($0, owner) ? $0 : nil }
        record.tile = record.city == nil ? fix.flatMap { Tile(containing: $0.coordinate) } : nil
        (record.timeZone, record.quietHours, record.wantsOnlyFavorites) = (
            zone, settings.policy.quietHours, consent.wantsOnlyFavorites
        )
        (record.muted, record.favorites) = (
            topics(settings.preferences.mutedCategories), topics(settings.preferences.favorites)
        )
        guard consent.allowsVisiblePushes, engine.state.conditions.canLocate else { return record.fitted() }

        record.dailyPushes =
            engine.state.conditions.mayNotify
            ? engine.state.ledger.pushesAllowed(
                under: settings.policy, in: zone, at: now, since: owner.dealNotes.install?.created ?? now) : 0
        record.gapSeconds = min(max(settings.policy.leastGap.seconds, 0), 86_400)
        record.holdUntil = engine.state.ledger.gapEnd(under: settings.policy).flatMap { $0 > now ? $0 : nil }
        record.scheduled = engine.state.scheduledAlertTime
        let alerts =
            owner.history.filter { now.since($0.time) < 86_400 }.map(\.story)
            + owner.dealNotes.scheduled.map(\.story).filter { $0.id == engine.state.scheduledStoryID }
        record.told = Array(
            Set(alerts.filter { $0.kind.route?.isVisible == true }.map(\.id)).sorted().prefix(
                Registration.maxListEntries))
        record.shops = consent.sharesPresence ? Array(engine.shops.sorted().prefix(20)) : []
        // A position on the road is of no use, and would bring an alert to a driver.
        if let fix, consent.location != .tile, engine.state.travel != .inVehicle,
            engine.state.travel != .cycling
        {
            record.location =
                consent.location == .exact
                ? Fix(time: fix.time, coordinate: fix.coordinate, accuracyMeters: fix.accuracyMeters)
                : Fix(
                    time: fix.time, coordinate: Self.snap(fix.coordinate, to: Self.coarseDegrees), accuracyMeters: 300)
        }
        return record.fitted()
    }

    private func isWithinReach(_ fix: Fix, _ owner: Hereabouts) -> Bool {
        // A server of release 0.1.0 gives no coverage.
        owner.session.runtime.publisherConfig?.coverage?.isNear(fix.coordinate, meters: Self.reachMeters) ?? true
    }

    private static func snap(_ point: Coordinate, to degrees: Double) -> Coordinate {
        let snapped = { (value: Double) in ((value / degrees).rounded() * degrees * 1e4).rounded() / 1e4 }
        return Coordinate(latitude: snapped(point.latitude), longitude: snapped(point.longitude))
    }

    /// - Parameter registration: Nil deletes the install.
    private func send(_ install: DealNotes.Install, _ registration: Registration?, mark: String? = nil) {
        guard let owner, let url = url(of: install) else { return }
        let (errand, runtime, now) = (UUID(), owner.session.runtime, owner.platform.clock.now)
        request = errand
        runtime.errands.insert(errand)
        let download = Download(
            url: url, body: registration.map { Data($0.json.bytes) }, method: registration == nil ? "DELETE" : "PUT",
            secret: install.secret)
        owner.platform.network.get(download) { [weak self] reply in
            defer { runtime.errands.remove(errand) }
            guard let self, let owner = self.owner else { return }
            if request == errand { request = nil }
            guard owner.dealNotes.install == install else { return retryDeletions() }
            let isDone = reply?.isSuccess == true
            failure = isDone ? nil : reply.map { "the server answered \($0.status)" } ?? "no reply came"
            let retrySeconds = reply?.status == 409 ? Self.closedRetrySeconds : Self.retrySeconds
            owner.editDealNotes { notes in
                notes.retryAt = isDone ? nil : now + retrySeconds
                if isDone {
                    (notes.registered, notes.registeredAt, notes.install) =
                        registration == nil ? (nil, nil, nil) : (mark, now, install)
                }
            }
            // The reader may have cleared a push before the app heard of it.
            for push in reply.flatMap({ try? JSONValue($0.body) })?["pushed"]?.elements ?? [] {
                guard let story = push["story"]?.text, let sent = try? JSONFields(push).required("sent", .time) else {
                    continue
                }
                owner.receive(.dealPushed(story: story, sent: sent))
            }
            update()
        }
    }
}
