import Foundation
import HereaboutsEngine
import HereaboutsFetch
import HereaboutsModel
import HereaboutsStore
import HereaboutsText
import Synchronization

/// An alert on its way to a tracker's ntfy topic or webhook.
struct Delivery {
    private static let mostAtOnce = 64

    private let id: String
    private let tracker: String
    /// The story as it is told at one place. In the queue it also has the id of that `place`.
    private var story: JSONValue
    private let options: Tracker.Options
    private let attempts: Int

    private init(_ row: Row) throws {
        (id, tracker, attempts, story) = (
            row.text(0), row.text(1), row.int(2), try JSONValue(parsing: row.text(3), file: "a stored alert")
        )
        options = try Tracker.Options(JSONFields(JSONValue(parsing: row.text(4), file: "a stored tracker")))
    }

    /// Each has a thread, so that an address that hangs holds up no other.
    static func work(for site: Site, pacer: NtfyPacer, while isWanted: () -> Bool) throws {
        let results = Mutex<[(delivery: Delivery, failure: Failure?)]>([])
        let ended = DispatchSemaphore(value: 0)
        var sending = 0
        repeat {
            if isWanted() { try judgeNewDeals(site) }
            // Those whose server has its hands full stay due, and are passed over until a message has finished.
            var waitingCount = 0
            while isWanted(), sending < mostAtOnce, try dueCount(site) > waitingCount {
                let claimed = try site.database.write {
                    try claim(in: $0, at: site.now(), pacer: pacer, passing: &waitingCount)
                }
                guard let delivery = claimed else { continue }
                sending += 1
                Thread.detachNewThread {
                    let failure = delivery.send(at: site.now())
                    if delivery.options.channel == .ntfy {
                        pacer.finishTurn(at: delivery.options.url, pause: failure?.pause, now: site.now())
                    }
                    results.withLock { $0.append((delivery, failure)) }
                    ended.signal()
                }
            }
            guard sending > 0, ended.wait(timeout: .now() + 0.2) == .success else { continue }
            sending -= 1
            let (delivery, failure) = results.withLock { $0.removeFirst() }
            try site.database.write { try delivery.finish(with: failure, in: $0, at: site.now()) }
        } while sending > 0
    }

    private func finish(with failure: Failure?, in connection: Connection, at now: Date) throws {
        if failure?.isFinal ?? true {
            try connection.execute("DELETE FROM deliveries WHERE id = ?", id)
        } else if let pause = failure?.pause, options.channel == .ntfy {
            // It takes its turn with the rest, and the try does not count.
            try connection.execute(
                "UPDATE deliveries SET due = ?, attempts = ? WHERE id = ?", (now + pause).timeIntervalSince1970,
                attempts, id)
        }
        try connection.execute("UPDATE trackers SET failure = ? WHERE name = ?", failure?.cause, tracker)
    }

    private static func dueCount(_ site: Site) throws -> Int {
        try site.database.read {
            try $0.number(
                "SELECT COUNT(*) FROM deliveries JOIN trackers ON name = tracker WHERE due <= ?",
                [site.now().timeIntervalSince1970])
        }
    }

    private static func judgeNewDeals(_ site: Site) throws {
        let behind = "FROM trackers WHERE seen > ? AND announced < (SELECT MAX(number) FROM announcements)"
        let since = site.now().timeIntervalSince1970 - Judge.cachedFixSeconds
        guard try site.database.read({ try $0.number("SELECT 1 \(behind) LIMIT 1", [since]) }) > 0 else { return }
        try site.database.write { connection in
            for var tracker in try connection.rows(
                "SELECT \(Tracker.columns) \(behind) LIMIT 50", [since], as: Tracker.init)
            {
                if tracker.options.wantsDeals { try tracker.judgeDeals(in: connection, at: site.now()) }
                try connection.execute(
                    "UPDATE trackers SET announced = ? WHERE name = ?", connection.lastAnnouncement(), tracker.name)
            }
        }
    }

    /// Takes the next delivery that may go. It is put off first, which is both its lease and its back-off.
    ///
    /// - Parameter waitingCount: How many at the head of the queue to pass over. It grows by those that must wait too.
    private static func claim(
        in connection: Connection, at now: Date, pacer: NtfyPacer, passing waitingCount: inout Int
    ) throws -> Delivery? {
        let due = try connection.rows(
            """
            SELECT id, tracker, attempts, story, settings, expires FROM deliveries JOIN trackers ON name = tracker
            WHERE due <= ? ORDER BY attempts, due, id LIMIT ? OFFSET ?
            """, [now.timeIntervalSince1970, mostAtOnce, waitingCount]
        ) { (try Delivery($0), $0.double(5) ?? 0) }
        for case (var delivery, let expires) in due {
            let hasExpired = expires <= now.timeIntervalSince1970
            guard !hasExpired, let story = try delivery.currentStory(in: connection, at: now) else {
                try connection.execute("DELETE FROM deliveries WHERE id = ?", delivery.id)
                if hasExpired {
                    try connection.execute(
                        "UPDATE trackers SET failure = COALESCE(failure, ?) WHERE name = ?",
                        "an alert expired before its turn came to be sent", delivery.tracker)
                }
                continue
            }
            if delivery.options.channel == .ntfy, let turn = pacer.takeTurn(at: delivery.options.url, now: now) {
                if turn > now {
                    try connection.execute(
                        "UPDATE deliveries SET due = ? WHERE id = ?", turn.timeIntervalSince1970, delivery.id)
                } else {
                    waitingCount += 1
                }
                continue
            }
            try connection.execute(
                "UPDATE deliveries SET due = ?, attempts = attempts + 1 WHERE id = ?",
                now.timeIntervalSince1970 + 15 * pow(2, Double(delivery.attempts)), delivery.id)
            delivery.story = story.head
            return delivery
        }
        return nil
    }

    /// The story with any correction that was made while the alert waited. Nil if it may no longer be told.
    private func currentStory(in connection: Connection, at now: Date) throws -> Story? {
        guard let record = try connection.story(story["id"]?.text ?? ""), !record.tiles.isEmpty else { return nil }
        let current = try record.story
        guard current.schedule.start ?? now <= now, now < current.schedule.end ?? .distantFuture else { return nil }
        return current.places.first { $0.id == story["place"]?.text }.map(current.told) ?? current
    }

    /// Returns why it failed, if it did. The operator named the address, so it may be a private one.
    private func send(at now: Date) -> Failure? {
        var (fetcher, url, body) = (Fetcher(), options.url, [UInt8]())
        (fetcher.allowsPrivateAddresses, fetcher.seconds, fetcher.largestBytes) = (true, 10, 1 << 20)
        switch options.channel {
        case .ntfy:
            // An empty message would read "triggered", and a long one is refused.
            let title = (try? Story(JSONFields(story)))?.alertTitle(at: now, locale: .fixedEnglish)
            let text = String((story["blurb"]?.text ?? title ?? "").unicodeScalars.prefix(900))
            body =
                ([
                    "topic": url.lastPathComponent, "title": story["blurb"] == nil ? nil : title,
                    "message": text, "click": story["link"],
                ] as JSONValue).bytes
            (url, fetcher.headerLines) = (
                url.deletingLastPathComponent(), options.secret.map { ["Authorization: Bearer \($0)"] } ?? []
            )
        case .webhook:
            // As the Standard Webhooks specification has it.
            body =
                ([
                    "type": story["route"] == nil ? "story" : "deal", "timestamp": now,
                    "data": ["tracker": tracker, "story": story] as JSONValue,
                ] as JSONValue).bytes
            let (time, key) = (
                Int(now.timeIntervalSince1970),
                Data(base64Encoded: String(options.secret?.dropFirst("whsec_".count) ?? "")) ?? Data()
            )
            let signature = Data(Sodium.hmacSHA256(of: Array("\(id).\(time).".utf8) + body, key: Array(key)))
                .base64EncodedString()
            fetcher.headerLines = [
                "webhook-id: \(id)", "webhook-timestamp: \(time)", "webhook-signature: v1,\(signature)",
            ]
        }
        do {
            let answer = try fetcher.fetch(url, posting: ("application/json", Data(body)), keeping: ["retry-after"])
            return (200..<300).contains(answer.status) ? nil : Failure(answer, from: options.channel)
        } catch {
            return Failure(cause: error.description)
        }
    }
}

/// Why a delivery failed, and what follows from that.
private struct Failure {
    let cause: String
    /// Whether trying again would only be refused again.
    var isFinal = false
    /// Given if it was refused for the rate.
    var pause: TimeInterval?
}

extension Failure {
    init(_ answer: Fetcher.Answer, from channel: Tracker.Options.Channel) {
        let reason = channel == .ntfy ? answer.body.json?["error"]?.text : nil
        cause = "it answered with the status \(answer.status)" + (reason.map { ": \($0.prefix(200).printable)" } ?? "")
        pause = answer.status == 429 ? answer.retryAfter ?? 0 : nil
        isFinal = channel == .ntfy && (400..<500).contains(answer.status) && ![408, 429].contains(answer.status)
    }
}
