import Foundation
import HereaboutsModel
import HereaboutsText

/// An alert that the system holds for later. A suspended app has no timers, so this is the only way to tell someone who
/// sits still of a deal at the moment that it goes live.
struct Appointment: Equatable, Sendable, Codable {
    var key: PlaceKey
    var time: Date
    /// The deals that it beats.
    var rivals: [PlaceKey]
}

extension Judge {
    typealias Here = [(place: Catalog.Index, stay: Int)]

    /// The oldest fix that may stand for where the reader is.
    package static let cachedFixSeconds = 1800.0
    private static let furthestAppointmentSeconds = 12 * 3600.0

    /// The places that the last fix was at. It may have been some time ago.
    mutating func placesAtLastFix(in catalog: Catalog) -> Here {
        screen.last.map { arrival.observe($0, after: $0, in: catalog).here } ?? []
    }

    /// Judges deals with no new fix.
    ///
    /// - Parameters:
    ///   - travel: What is known of the time since that fix.
    ///   - walkedMeters: How far the reader has gone on foot since. The fix does not stand for a place whose radius is less.
    package mutating func judgeDeals(
        by rules: Rules, travel: Travel, walkedMeters: Double = 0, where isWanted: (DealRoute) -> Bool
    ) -> [Effect] {
        let isRecent = screen.last.map { rules.now.since($0.time) <= Self.cachedFixSeconds } ?? false
        let isSure = { (place: Catalog.Index) in
            isRecent && walkedMeters <= rules.catalog.bounds(of: place).radiusMeters
        }
        let here = placesAtLastFix(in: rules.catalog)
        let deals = here.filter { rules.catalog.terms(of: $0.place).kind.route.map(isWanted) ?? false }
        let held = deals.filter {
            !isSure($0.place) && rules.standing(of: $0.place, in: ledger) == .open && isOpen(arrival.stays[$0.stay])
        }
        .flatMap { conclude(stay: $0.stay, .held, because: .noFix, at: rules.now) }
        guard isRecent else { return held }
        var judgement = Judgement(travel: travel)
        decide(deals.filter { isSure($0.place) }, rules, &judgement)
        // The horizon, and not this fix, vouches for an appointment that stands already.
        let staying = here.filter { isSure($0.place) || arrival.stays[$0.stay].key == appointment?.key }
        return held + judgement.effects + schedule(among: staying, travel: travel, by: rules)
    }

    /// The worth of the best deal here that starts before the gap after an alert would be over.
    func bestComingDeal(among here: Here, by rules: Rules) -> (Int, Int)? {
        here.compactMap { place, _ -> (Int, Int)? in
            guard rules.isDeal(place), case .closed(.notLive, let opens?) = rules.standing(of: place, in: ledger),
                opens.since(rules.now) <= rules.policy.leastGap.seconds, firstChance(at: place, by: rules) == opens
            else { return nil }
            return rules.worth(of: place)
        }.max { $0 < $1 }
    }

    /// Makes, moves or cancels the appointment.
    mutating func schedule(among here: Here, travel: Travel, by rules: Rules) -> [Effect] {
        guard rules.canSchedule, travel == .still || travel == .onFoot else { return cancelAppointment() }
        let chances = here.filter { rules.isDeal($0.place) && isOpen(arrival.stays[$0.stay]) }.compactMap { place, _ in
            firstChance(at: place, by: rules).map { (place: place, time: $0) }
        }
        let first = chances.map(\.time).min() ?? .distantPast
        let contenders = chances.filter { $0.time <= first + rules.policy.leastGap.seconds }
        let best = contenders.max { a, b in
            if rules.worth(of: a.place) != rules.worth(of: b.place) {
                return rules.worth(of: a.place) < rules.worth(of: b.place)
            }
            return a.time != b.time ? a.time > b.time : rules.rank(of: a.place) < rules.rank(of: b.place)
        }
        guard let best, best.time > rules.now, best.time.since(rules.now) <= Self.furthestAppointmentSeconds else {
            return cancelAppointment()
        }
        let rivals = contenders.filter {
            $0.time <= best.time && $0.place != best.place && rules.policy.tellsOneStoryPerSpot
        }
        let new = Appointment(
            key: rules.catalog.key(of: best.place), time: best.time,
            rivals: rivals.map { rules.catalog.key(of: $0.place) })
        defer { appointment = new }
        guard (appointment?.key, appointment?.time) != (new.key, new.time) else { return [] }
        return cancelAppointment() + [.schedule(new.key, at: new.time)]
    }

    mutating func cancelAppointment() -> [Effect] {
        defer { appointment = nil }
        return appointment.map { [.unschedule(story: $0.key.story)] } ?? []
    }

    /// Once its time has passed, the system has shown it.
    mutating func keepAppointment(at now: Date) -> [Effect] {
        guard let kept = appointment, kept.time <= now else { return [] }
        appointment = nil
        ledger.record(kept.key.story, at: kept.time)
        var effects = [Effect.decide(Decision(.alerted, kept.key, because: .scheduled, at: kept.time))]
        for (position, stay) in arrival.stays.enumerated() {
            if stay.key == kept.key {
                (arrival.stays[position].outcome, arrival.stays[position].reason) = (.alerted, .scheduled)
            }
            if kept.rivals.contains(stay.key) {
                arrival.stays[position].outrankedAt = stay.lastSeenAt
                effects += conclude(stay: position, .dropped, because: .outranked, at: kept.time)
            }
        }
        return effects
    }

    /// The first moment at which the story is live and the policy has no objection.
    private func firstChance(at place: Catalog.Index, by rules: Rules) -> Date? {
        var time = rules.wait(for: place, in: ledger).map { rules.now + $0 }
        if case .closed(_, let opens?) = rules.standing(of: place, in: ledger) { time = opens }
        for _ in 0..<4 {
            guard let candidate = time, let pause = ledger.pause(under: rules.policy, in: rules.zone, at: candidate)
            else { return time }
            time =
                pause.reason == .switchedOff
                ? nil : rules.catalog.terms(of: place).schedule.nextLive(from: pause.until, phoneZone: rules.zone)
        }
        return nil
    }
}

extension Rules {
    func isDeal(_ place: Catalog.Index) -> Bool { catalog.terms(of: place).kind.route != nil }

    /// What makes one deal better than another, and not merely its equal.
    func worth(of place: Catalog.Index) -> (Int, Int) { (rank(of: place).0, rank(of: place).1) }
}
