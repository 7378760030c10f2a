import Foundation
import HereaboutsModel
import HereaboutsStore
import HereaboutsText

/// The announcements that pushes may still stand for, with their deals as they are now.
struct Board {
    /// A visible push waits this long at most for a better deal.
    static let lookAheadSeconds = 1800.0

    let revision: Int
    let last: Int
    let announcements: [Announcement]
    /// Visible deals that are due later.
    let coming: [(due: Date, audience: Audience)]
    let isSwitchedOff: Bool
    private let byNumber: [Int: Announcement]

    init(_ connection: Connection, at now: Date) throws {
        (revision, last, isSwitchedOff) = (
            try connection.revision(), try connection.lastAnnouncement(), try !connection.config().config.alertsEnabled
        )
        let (shops, areas) = (try connection.shops(), try connection.areas())
        announcements = try connection.rows(
            """
            SELECT number, is_recall, a.document, s.document FROM announcements a LEFT JOIN stories s ON s.id = story_id AND status = 'published'
            WHERE expires > ? ORDER BY number
            """, [now.timeIntervalSince1970 - 86_400]
        ) { row in
            let (isRecall, current) = (
                row.int(1) != 0, try row.optionalText(3).map(Story.init(document:)).flatMap { $0.isDeal ? $0 : nil }
            )
            let deal = try (isRecall ? nil : current) ?? Story(document: row.text(2))
            return Announcement(
                number: row.int(0), audience: Audience(of: deal, shops: shops, avoiding: areas), isRecall: isRecall,
                isStopped: current == nil)
        }
        byNumber = Dictionary(uniqueKeysWithValues: announcements.map { ($0.number, $0) })
        coming = try connection.rows(
            "SELECT due, document FROM deals JOIN stories ON id = story_id WHERE due IS NOT NULL ORDER BY due LIMIT 1000"
        ) {
            (
                Date(timeIntervalSince1970: $0.double(0) ?? 0),
                Audience(of: try Story(document: $0.text(1)), shops: shops, avoiding: areas)
            )
        }.filter(\.audience.isVisible)
    }

    func announcements(listed numbers: String) -> [Announcement] { numbers.numbers.compactMap { byNumber[$0] } }
}

extension String {
    /// Reads a push's list of announcements.
    var numbers: [Int] {
        utf8.split(separator: 32).map { $0.reduce(0) { $0 * 10 + Int($1) - 48 } }
    }
}

extension Connection {
    /// Whether a push may be joined by more announcements.
    private static let isOpen = "state = 'waiting' AND repetition = 0"

    /// Has waiting pushes planned again, but for those that APNs has asked to wait.
    func reconsiderPushes(where condition: String, _ value: Int, at now: Date) throws {
        try execute(
            "UPDATE pushes SET due = ? WHERE \(condition) AND due > ? AND \(Self.isOpen) AND attempts = 0",
            now.timeIntervalSince1970, value, now.timeIntervalSince1970)
    }

    func lastAnnouncement() throws -> Int { try number("SELECT MAX(number) FROM announcements") }

    func hasDealsToAnnounce(at now: Date) throws -> Bool {
        try number("SELECT 1 FROM deals WHERE due <= ? OR recall IS NOT NULL LIMIT 1", [now.timeIntervalSince1970]) > 0
    }

    /// Announces what is due, and gives each install in its audience a push, unless one is waiting that it can join.
    ///
    /// - Parameter isPushing: False if there is no key, and so nothing to queue.
    func announceDeals(at now: Date, isPushing: Bool) throws {
        let (first, seconds) = (try lastAnnouncement() + 1, now.timeIntervalSince1970)
        let recalls = try rows("SELECT recall FROM deals WHERE recall IS NOT NULL ORDER BY story_id") {
            try Story(document: $0.text(0))
        }
        let isDue = try number("SELECT 1 FROM deals WHERE due <= ? LIMIT 1", [seconds]) > 0
        // Those that are only gathering go along.
        let deals = try rows(
            "SELECT document, due FROM deals JOIN stories ON id = story_id WHERE due <= ? ORDER BY due, id",
            [isDue ? seconds + Edit.gatheringSeconds : 0]
        ) {
            (story: try Story(document: $0.text(0)), due: $0.double(1) ?? 0)
        }.filter { $0.due <= seconds || $0.story.schedule.nextLive(from: now, phoneZone: .gmt) == now }.map(\.story)
        let (shops, areas) = (try shops(), try areas())
        let new = zip(first..., recalls.map { ($0, true) } + deals.map { ($0, false) }).map { number, each in
            Announcement(
                number: number, audience: Audience(of: each.0, shops: shops, avoiding: areas), isRecall: each.1,
                isStopped: false)
        }
        for each in new {
            try execute(
                "INSERT INTO announcements VALUES (?, ?, ?, ?, ?)", each.number, each.id, each.isRecall ? 1 : 0,
                each.audience.deal.json.line,
                each.audience.deal.schedule.end?.timeIntervalSince1970 ?? seconds)
            if each.isRecall {
                try execute("UPDATE deals SET recall = NULL WHERE story_id = ?", each.id)
            } else {
                try execute(
                    "UPDATE deals SET due = NULL, is_announced = 1, announced_at = ? WHERE story_id = ?", seconds,
                    each.id)
            }
        }
        if isPushing { try queuePushes(for: new, at: now) }
    }

    private func queuePushes(for new: [Announcement], at now: Date) throws {
        guard let first = new.first?.number else { return }
        let (matcher, seconds) = (Matcher(new, at: now), now.timeIntervalSince1970)
        var targeted = new.map { _ in 0 }
        // The key is twice the install's number, and one more for a visible push.
        var wanted: [(key: Int, matches: [Announcement])] = []
        try forEachInstall(in: new.reduce(into: []) { $0.formUnion($1.audience.areas) }, at: now) { install in
            for visible in 0...1 {
                let matches = matcher.matches(for: install, visible: visible == 1)
                for each in matches { targeted[each.number - first] += 1 }
                if !matches.isEmpty { wanted.append((2 * install.number + visible, matches)) }
            }
        }
        var waiting: [Int: (first: Int, hasStory: Bool)] = [:]
        try forEach("SELECT install, is_visible, first, story_id FROM pushes WHERE due IS NOT NULL AND \(Self.isOpen)")
        {
            waiting[2 * $0.int(0) + $0.int(1)] = ($0.int(2), $0.optionalText(3) != nil)
        }
        var fresh: [(any SQLValue)?] = []
        for (key, matches) in wanted.sorted(by: { $0.key < $1.key }) {
            let list = matches.map { " \($0.number)" }.joined()
            guard let (open, isOnlyRecall) = waiting[key] else {
                fresh += [key / 2, first, key % 2, list, seconds]
                if fresh.count == 5 * 200 { try insertPushes(&fresh) }
                continue
            }
            let row = "WHERE install = ? AND first = ? AND is_visible = ? AND repetition = 0"
            try execute("UPDATE pushes SET announcements = announcements || ? \(row)", list, key / 2, open, key % 2)
            // What held it back may not hold for the newcomer. One more deal does not hurry a silent push that has some.
            guard key % 2 == 1 || matches[0].isRecall || isOnlyRecall else { continue }
            try execute("UPDATE pushes SET due = ? \(row) AND attempts = 0", seconds, key / 2, open, key % 2)
        }
        try insertPushes(&fresh)
        var funnel = Funnel()
        for (each, count) in zip(new, targeted) where !each.isRecall {
            funnel.add("targeted", to: each.id, count: count)
        }
        try funnel.save(in: self)
    }

    /// Five values a push. Other writers are waiting, and a statement for each would be a round trip to PostgreSQL.
    private func insertPushes(_ values: inout [(any SQLValue)?]) throws {
        guard !values.isEmpty else { return }
        let rows = repeatElement("(?, ?, ?, 0, ?, 'waiting', ?, NULL, 0, NULL)", count: values.count / 5)
        try execute("INSERT INTO pushes VALUES " + rows.joined(separator: ", "), values: values)
        values = []
    }
}
