import Foundation
import HereaboutsModel

// The steps of a `Tour`. It is taken on a `Walk`, and `Judge+Tour.swift` has the rule for telling a stop.
extension Engine {
    /// The tour whose stops are being told. Nil if there is none, or if its walk has ended.
    var tourUnderWay: Tour? { state.isOnTour ? state.tour : nil }

    /// Starts a walk for a tour. It goes on from where the reader left off, if their last tour was this one.
    mutating func beginTour(_ storyID: String, at now: Date) -> [Effect] {
        guard canBeginWalk else { return [] }
        if state.tour?.storyID != storyID { state.tour = Tour(storyID: storyID) }
        // The reader may be standing at a stop, which has been judged as the place of an ordinary story.
        state.judge.forgetVerdicts(on: storyID)
        return beginWalk(forTour: true, at: now)
    }

    mutating func skipStop(_ stopID: String) {
        guard state.tour?.awaits(stopID) == true else { return }
        state.tour?.skippedStopIDs.insert(stopID)
    }

    /// Forgets the tour, and ends its walk.
    mutating func endTour(at now: Date) -> [Effect] {
        let effects = state.isOnTour ? endWalk(.stopped, at: now) : []
        state.tour = nil
        return effects
    }

    /// Records the stops that a fix has led the judge to tell.
    mutating func recordStops(toldIn effects: [Effect], at now: Date) {
        for case .decide(let decision) in effects where decision.reason == .tourStop {
            state.tour?.toldStopIDs.append(decision.placeID)
            state.walk?.lastStopTime = now
        }
    }

    /// Takes back the latest stop if this story is the tour, because its alert was not shown.
    mutating func retractLastStop(of storyID: String) {
        guard state.tour?.storyID == storyID else { return }
        _ = state.tour?.toldStopIDs.popLast()
    }
}
