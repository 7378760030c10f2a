import Foundation
import HereaboutsModel

/// The saved form of a ``Check``. Its keys are a file format: see ``StoredEngineState``.
///
/// The file has no member for the check's phase. It has flags and optional members from which the phase is worked out.
struct StoredCheck: Codable {
    var deadline: Date
    var isAwaitingFix: Bool
    var isAwaitingActivities: Bool
    /// True, or left out.
    var usesCachedFix: Bool?
    var parkedFix: Fix?
    var roughFix: Fix?
    var failures: Int
    var hasJudged: Bool
    var nextFix: Date?
    var isListeningForSteps: Bool
    var entered: [StoredRegion]

    private enum CodingKeys: String, CodingKey {
        case deadline, isAwaitingFix, isAwaitingActivities, usesCachedFix, parkedFix, roughFix, failures, hasJudged
        case nextFix, isListeningForSteps, entered
    }

    init(_ check: Check) {
        deadline = check.deadline
        usesCachedFix = check.fixSource == .cached ? true : nil
        roughFix = check.fallbackFix
        failures = check.failures
        entered = check.unconfirmedEntries.map(StoredRegion.init)

        isAwaitingFix = check.isFixRequestPending
        isAwaitingActivities = check.isAwaitingMotionHistory
        hasJudged = check.hasJudgedFix
        isListeningForSteps = check.phase == .listeningForSteps
        if case .awaitingMotionHistory(let earlyFix) = check.phase { parkedFix = earlyFix }
        if case .waitingToRequestFix(let time) = check.phase { nextFix = time }
    }

    var restored: Check {
        Check(
            phase: phase,
            fixSource: usesCachedFix == true ? .cached : .fresh,
            deadline: deadline,
            failures: failures,
            fallbackFix: roughFix,
            unconfirmedEntries: entered.map(\.restored))
    }

    private var phase: Check.Phase {
        if isAwaitingActivities { return .awaitingMotionHistory(earlyFix: parkedFix) }
        if !hasJudged { return .awaitingFirstFix }
        if isAwaitingFix { return .awaitingAnotherFix }
        if let nextFix { return .waitingToRequestFix(at: nextFix) }
        if isListeningForSteps { return .listeningForSteps }
        return .judged
    }
}
