import Foundation
import HereaboutsPush
import HereaboutsStore
import HereaboutsStories

/// The pushes that ``Outbox`` has claimed in one transaction, and is about to send.
///
/// A claim is a lease. If this node dies or hangs, another takes the pushes over when the lease ends.
struct PushBatch {
    /// One claimed push, with its message.
    struct Claim {
        let queued: QueuedPush
        let push: Push
        let outcomes: DealOutcomes
    }

    /// Longer than a sender may take.
    static let leaseSeconds = 90.0
    private static let mostPushes = 4000
    /// How many copies are sent of a push that gets no answer.
    private static let mostRepeats = 2
    /// How much of an install's history the planner is given, which is enough for today in any time zone.
    private static let historySeconds = 2 * Seconds.perDay

    let leaseEnd: Date
    private(set) var claims: [Claim] = []

    /// Plans the pushes that are due. It claims those that are to be sent, and postpones or drops the rest.
    ///
    /// - Parameter resumeTimes: When each service may next be tried. One that is left out has no key.
    init(
        claimingIn connection: Connection, live: LiveAnnouncements, resumeTimes: [PushEnvironment: Date], at now: Date
    ) throws {
        leaseEnd = now + Self.leaseSeconds
        let planner = PushPlanner(live, at: now)
        let recorder = PushRecorder(connection, at: now)
        for queued in try connection.pushes.due(at: now, limit: Self.mostPushes) {
            if queued.wasAbandoned {
                try recorder.repeatUnanswered(queued)
                continue
            }
            let history = try connection.pushes.sent(to: queued.install, after: now - Self.historySeconds)
            let resumes = queued.repetition > Self.mostRepeats ? nil : resumeTimes[queued.install.environment]
            let plan = planner.plan(queued, after: history, serviceResumes: resumes ?? .distantFuture)
            try carryOut(plan, for: queued, with: recorder)
        }
        try recorder.finish()
    }

    private mutating func carryOut(_ plan: PushPlan, for queued: QueuedPush, with recorder: PushRecorder) throws {
        var queued = queued
        switch plan {
        case .wait(let time, let recalledDealID):
            if !queued.isVisible { queued.dealID = recalledDealID }
            try recorder.postpone(queued, until: time)
        case .drop(let state, let outcomes):
            // The first copy may have arrived, whatever keeps a repeat from being sent.
            try recorder.settle(queued, as: state, outcomes, countedAs: queued.isRepeat ? .unknown : state)
        case .send(let message, let dealID, let outcomes):
            queued.dealID = dealID
            try recorder.claim(queued, until: leaseEnd)
            let push = Push(token: queued.install.token ?? "", message: message)
            claims.append(Claim(queued: queued, push: push, outcomes: outcomes))
        }
    }
}
