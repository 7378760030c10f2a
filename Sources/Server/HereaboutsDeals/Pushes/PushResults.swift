import Foundation
import HereaboutsPush
import HereaboutsStore

/// What one of Apple's services answered to the pushes of a ``PushBatch``, and what follows for each push.
struct PushResults {
    /// How often a push is tried again when APNs asks for that.
    private static let mostRetries = 4
    /// The least wait for a push that APNs did not take from its connection.
    private static let unsentPauseSeconds = 5.0

    let claims: [PushBatch.Claim]
    /// One for each claim.
    let answers: [PushOutcome]
    let leaseEnd: Date
    /// Whether the outbox itself stopped the sending, so that what is unsent can be planned again at once.
    let wasInterrupted: Bool
    /// When the service may next be tried.
    let serviceResumes: Date

    /// Settles each push, or puts it back in the queue. It is safe to call again if a commit's answer was lost, since
    /// only the pushes that are still under the lease are touched.
    func record(in connection: Connection, at now: Date) throws {
        let recorder = PushRecorder(connection, at: now, leaseEnd: leaseEnd)
        // If no push was accepted, a bad token is likelier to be a bad setting.
        let trustsBadTokens = answers.contains(.accepted)

        func forgetToken(of claim: PushBatch.Claim, deadSince time: Date) throws {
            try connection.installs.forgetToken(claim.push.token, of: claim.queued.install.number, deadSince: time)
            try recorder.settle(claim.queued, as: .deadToken, claim.outcomes)
        }

        for (claim, answer) in zip(claims, answers) {
            var queued = claim.queued
            let lastEnd = claim.outcomes.lastEnd
            switch answer {
            case .accepted:
                try recorder.settle(queued, as: .accepted, claim.outcomes)
            case .unknown:
                try recorder.repeatUnanswered(queued)
            case .unsent:
                let due = wasInterrupted ? now : max(now + Self.unsentPauseSeconds, serviceResumes)
                try recorder.postpone(queued, until: due)
            case .halted:
                try recorder.postpone(queued, until: min(serviceResumes, lastEnd))
            case .retry(let seconds, _) where queued.attempts < Self.mostRetries && now + seconds < lastEnd:
                let backOffSeconds = seconds * pow(2, Double(queued.attempts))
                queued.attempts += 1
                try recorder.postpone(queued, until: now + backOffSeconds)
            case .badToken where trustsBadTokens:
                try forgetToken(of: claim, deadSince: now)
            case .dead(let since):
                try forgetToken(of: claim, deadSince: since ?? now)
            case .retry, .failed, .badToken:
                try recorder.settle(queued, as: .failed, claim.outcomes)
            }
        }
        try recorder.finish()
    }
}
