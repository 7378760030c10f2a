import Foundation
import HereaboutsPush
import HereaboutsStories

/// How one of Apple's two push services has been answering. ``Outbox`` uses it to back off, and to alert the operator.
struct PushServiceHealth {
    /// Fewer refusals in a row may be the fault of those phones.
    private static let refusalsThatAlarm = 5
    /// The pause after a halt is this, doubled for each halt in a row.
    private static let basePauseSeconds = 5.0
    private static let longestPauseSeconds = 15 * Seconds.perMinute

    /// What an operator must mend. Nil if all is well.
    private(set) var failure: String?
    /// When the service may next be tried.
    var resumes = Date.distantPast
    private var haltsInARow = 0
    /// The refusals since the service last accepted a push. Nil if it never has, when the first is alarming.
    private var refusalsInARow: Int?

    /// Takes account of the answers to one batch.
    mutating func record(_ outcomes: [PushOutcome], at now: Date) {
        let didAccept = outcomes.contains(.accepted)
        let refusals = outcomes.filter(\.mayBeFaultOfSettings)
        refusalsInARow = didAccept ? 0 : refusalsInARow.map { $0 + refusals.count }

        if let halt = outcomes.first(where: \.isHalt) {
            haltsInARow += 1
            resumes = now + min(Self.basePauseSeconds * pow(2, Double(haltsInARow)), Self.longestPauseSeconds)
            failure = halt.explanation
            return
        }
        haltsInARow = 0
        if didAccept {
            failure = nil
        } else if let refusal = refusals.first, (refusalsInARow ?? .max) >= Self.refusalsThatAlarm {
            failure = refusal.explanation
        }
    }
}

extension PushOutcome {
    fileprivate var isHalt: Bool {
        if case .halted = self { true } else { false }
    }

    fileprivate var mayBeFaultOfSettings: Bool {
        switch self {
        case .badToken, .failed, .retry: true
        default: false
        }
    }
}
