import Foundation
import HereaboutsModel
import HereaboutsText

extension Engine {
    /// With the time to tell iOS that it is done, a push's 30 seconds leave this for a fix.
    private static let pushSeconds = 20.0

    /// The shops that the reader is in, and not just passing in a vehicle.
    package var shops: [String] {
        guard let fix = state.lastFix, state.travel != .inVehicle else { return [] }
        let stays = Set(state.judge.arrival.stays.filter { $0.outsideSince == nil }.map(\.key))
        return catalog.nearest(to: fix.coordinate, within: 200)
            .filter { catalog.terms(of: $0.item).kind == .shop && stays.contains(catalog.key(of: $0.item)) }.map {
                catalog.storyID(of: $0.item)
            }
    }

    mutating func answerAnnouncement(usesCachedFix: Bool, at now: Date) -> [Effect] {
        guard state.conditions.canLocate else { return [] }
        guard usesCachedFix, state.check == nil else {
            let effects = beginCheck(at: now).filter { if case .setTimer = $0 { false } else { true } }
            guard let deadline = (state.check?.deadline).map({ min($0, now + Self.pushSeconds) }) else {
                return effects
            }
            state.check?.deadline = deadline
            return effects + [.setTimer(deadline)]
        }
        guard state.conditions.hasMotion, let fix = state.lastFix else { return judgeFromCachedFix(after: [], at: now) }
        state.check = Check(at: now)
        state.check?.isAwaitingActivities = true
        state.check?.usesCachedFix = true
        state.check?.deadline = now + Check.recallSeconds
        return [
            .beginCheck, .recallActivities(since: max(fix.time, now - Judge.cachedFixSeconds)),
            .setTimer(now + Check.recallSeconds),
        ]
    }

    /// Any ride since the fix means that the reader is somewhere else, or still riding.
    mutating func judgeFromCachedFix(after activities: [MotionActivity], at now: Date) -> [Effect] {
        let flags = MotionActivity.Flags(activities.map(\.flags))
        let travel =
            flags.contains(.automotive) ? .inVehicle : flags.contains(.cycling) ? .cycling : state.course.travel
        let ending: [Effect] = state.check == nil ? [] : [.endCheck]
        state.check = nil
        let fixTime = state.lastFix?.time ?? now
        let walked = zip(activities, activities.dropFirst().map(\.start) + [now]).reduce(0.0) { meters, stretch in
            let (activity, end) = stretch
            let speed = activity.flags.contains(.running) ? 2.8 : activity.flags.contains(.walking) ? 1.3 : 0
            return meters + speed * max(end.since(max(activity.start, fixTime)), 0)
        }
        return state.judge.judgeDeals(by: rules(at: now), travel: travel, walkedMeters: walked) { $0 == .cachedFix }
            + replan(at: now)
            + ending
    }

    /// For a change that comes with no new fix. It makes no appointment where there was none, since the reader may have left.
    mutating func reviewAppointment(at now: Date) -> [Effect] {
        guard let old = state.judge.appointment else { return [] }
        let effects = state.judge.schedule(
            among: state.judge.placesAtLastFix(in: catalog), travel: state.course.travel, by: rules(at: now))
        // Its words may have changed.
        return effects.isEmpty ? [.schedule(old.key, at: old.time)] : effects
    }

    mutating func notePush(of story: String, sent: Date, at now: Date) -> [Effect] {
        guard sent.isOnCalendar, state.judge.ledger.recordPush(of: story, at: min(sent, now)) else { return [] }
        return [.decide(Decision(.alerted, PlaceKey(story: story, place: ""), because: .pushed, at: min(sent, now)))]
    }
}
