import Foundation
import HereaboutsHTTP
import HereaboutsText
import Synchronization

/// Caps the new installs that one client may register in a day, and counts registrations for the metrics.
///
/// It is kept in each node's memory, so that no client's address is ever stored.
final class RegistrationLimit: Sendable {
    enum Outcome: String, CaseIterable {
        case new, renewed, refused
    }

    private struct Day {
        var start: Date
        var countsByClient: [String: Int] = [:]
    }

    /// Many phones of one carrier can share an address.
    private static let perClient = 100
    /// For an address that may be a proxy's, and so stand for every reader.
    private static let perSharedAddress = 10_000
    /// Bounds the memory. Once so many clients have registered in a day, further ones wait for the next.
    private static let mostClients = 500_000

    private let isOn: Bool
    private let day = Mutex(Day(start: .distantPast))
    private let outcomes = Mutex<[Outcome: Int]>([:])

    init(isOn: Bool) {
        self.isOn = isOn
    }

    var counts: [Outcome: Int] { outcomes.withLock { $0 } }

    func count(_ outcome: Outcome) { outcomes.withLock { $0[outcome, default: 0] += 1 } }

    /// Counts one new install against the client, or throws if it has had its share.
    func admitNewInstall(from client: ClientAddress, at now: Date) throws(HTTPError) {
        guard isOn else { return }
        let limit = client.isDistinct ? Self.perClient : Self.perSharedAddress
        let isAdmitted = day.withLock { day in
            if !(0..<86_400).contains(now.since(day.start)) { day = Day(start: now) }
            let count = day.countsByClient[client.key, default: 0]
            guard count < limit, count > 0 || day.countsByClient.count < Self.mostClients else { return false }
            day.countsByClient[client.key] = count + 1
            return true
        }
        guard isAdmitted else {
            throw HTTPError(
                429, "rate_limited", "one client may register \(limit) new installs a day",
                headers: [("Retry-After", "3600")])
        }
    }
}
