import HereaboutsEngine
import HereaboutsStore
import HereaboutsText
import HereaboutsWire

/// Counts to be added to deals' funnels.
struct Funnel {
    /// Before the reason why a phone withheld a deal.
    static let byPhone = "phone:"
    private static let roundingStep = 10

    private var counts: [DealEvent: Int] = [:]

    mutating func add(_ event: String, to deal: String, count: Int = 1) {
        counts[DealEvent(deal: deal, event: event), default: 0] += count
    }

    func save(in connection: Connection) throws {
        for (key, count) in counts {
            try connection.execute(
                "INSERT INTO funnel VALUES (?, ?, ?) ON CONFLICT (story_id, event) DO UPDATE SET total = funnel.total + excluded.total",
                key.deal, key.event, count)
        }
    }

    /// A count as a retailer sees it, rounded down to ten. An exact one could single a person out.
    static func rounded(_ count: Int) -> Int { count / roundingStep * roundingStep }

    /// - Parameter isRounded: For a retailer. A reason that fewer than ten phones had is then left out.
    static func json(of deal: String, isRounded: Bool, in connection: Connection) throws -> JSONValue {
        let exact = Dictionary(
            try connection.rows("SELECT event, total FROM funnel WHERE story_id = ?", [deal]) {
                ($0.text(0), $0.int(1))
            }
        ) { $1 }
        let settled = exact.filter { PushState(rawValue: $0.key) != nil }.values.reduce(0, +)
        let waiting = exact["targeted", default: 0] - settled
        let totals = isRounded ? exact.mapValues(rounded).filter { $0.value > 0 } : exact

        let steps = ["targeted", PushState.accepted.rawValue] + DealEvent.steps
        let reasons = totals.filter { !steps.contains($0.key) }.sorted { ($1.value, $0.key) < ($0.value, $1.key) }
        let withheld = reasons.map { event, count -> JSONValue in
            let reason = event.hasPrefix(byPhone) ? String(event.dropFirst(byPhone.count)) : event
            return [
                "by": reason == event ? "server" : "phone", "reason": reason, "count": count,
                "explanation": (reason == event ? PushState(rawValue: reason)?.explanation : nil)
                    ?? Decision.Reason(rawValue: reason).description,
            ]
        }
        return JSONValue.object(Dictionary(uniqueKeysWithValues: steps.map { ($0, totals[$0, default: 0].json) })) + [
            "withheld": withheld, "waiting": isRounded ? rounded(waiting) : waiting,
            "is_rounded": isRounded ? true : nil,
        ]
    }
}
