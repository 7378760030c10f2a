import Foundation
import HereaboutsService
import HereaboutsStories
import HereaboutsTesting
import HereaboutsText
import HereaboutsTransfer
import Testing

/// The reference: a list of what editors have decided, from which it follows what the public may see.
private struct Decisions {
    enum Deed: Equatable {
        case imported(isPublishing: Bool)
        /// One story, by a person, with whether it was sensitive then.
        case published(String, isSensitive: Bool)
        case publishedInBulk([String])
        case tookDown([String])
        case removedName(String)
        case embargoed(String, until: Date)
        case other
        case undid(Int)
    }

    private(set) var deeds: [(revision: Int, deed: Deed)] = []

    mutating func add(_ deed: Deed, revision: Int) {
        if revision > deeds.last?.revision ?? 0 { deeds.append((revision, deed)) }
    }

    /// Those that have not been undone, oldest first.
    private var inForce: [Deed] {
        var undone: Set<Int> = []
        var result: [Deed] = []
        for (revision, deed) in deeds.reversed() where !undone.contains(revision) {
            if case .undid(let target) = deed { undone.insert(target) }
            result.insert(deed, at: 0)
        }
        return result
    }

    func isTakenDown(_ id: String) -> Bool {
        inForce.reduce(false) { isDown, deed in
            switch deed {
            case .tookDown(let ids) where ids.contains(id): true
            case .publishedInBulk(let ids) where ids.contains(id): false
            case .published(id, _): false
            default: isDown
            }
        }
    }

    func wasChosenWhileSensitive(_ id: String) -> Bool {
        deeds.contains { $0.deed == .published(id, isSensitive: true) }
    }

    func hasLostName(_ id: String) -> Bool { inForce.contains(.removedName(id)) }

    func isEmbargoed(_ id: String, at now: Date) -> Bool {
        inForce.contains { if case .embargoed(id, let until) = $0 { now < until } else { false } }
    }
}

/// A newsroom that acts at random.
private final class Newsroom {
    static let ids = (0..<5).map { "s\($0)" }
    /// Its source embargoes it until then.
    static let sourceEmbargo = (id: "s0", until: Date.noon + 4 * 3600)
    static let embargoEnd = Date.noon + 2 * 3600

    let server: TestServer
    let desk: Client
    private(set) var decisions = Decisions()
    /// For the message of a failure.
    private(set) var diary: [String] = []
    private var dice: Dice
    private var backups: [String] = []

    init(seed: UInt64) throws {
        server = try TestServer()
        desk = try server.person(.admin)
        dice = Dice(seed: seed)
    }

    var now: Date { server.shared.now.withLock { $0 } }

    static func name(in id: String) -> String { "Zelda" + id }

    func act() throws {
        let id = pick(Self.ids)
        let some = Self.ids.filter { _ in dice.chance(0.4) } + [id]
        switch dice.pick(0...13) {
        case 0...2: try importSource()
        case 3: try removeName(from: id)
        case 4: try publish(id)
        case 5: try record(.publishedInBulk(some)) { try desk.bulk("publish", some) }
        case 6: try takeDown(id)
        case 7: try record(.other) { try desk.bulk("set_priority", some, value: dice.pick(1...9).json) }
        case 8: try embargo(id)
        case 9, 10: try undo()
        case 11: try backUp()
        case 12: try restore()
        default: jumpClock()
        }
    }

    private func pick<Item>(_ items: [Item]) -> Item { items[dice.pick(0...items.count - 1)] }

    /// A call that the server refuses, or that changes nothing, makes no revision and so is no deed.
    private func record(_ deed: Decisions.Deed, _ act: () throws -> Any) throws {
        let before = try desk.lastRevision
        _ = try act()
        let after = try desk.lastRevision
        guard after != before, let revision = Int(after) else { return }
        decisions.add(deed, revision: revision)
        diary.append("\(revision): \(deed)")
    }

    /// The source keeps every name, and changes its punctuation, its titles and its categories.
    private func importSource() throws {
        let rows = Self.ids.enumerated().map { number, id in
            let title = dice.chance(0.15) ? "\(Self.name(in: id)) is safe" : "Found safe"
            let blurb = "\(Self.name(in: id)) was found" + pick(["", ".", "!"])
            let category = dice.chance(0.15) ? "Crime & Courts" : "News"
            let start = id == Self.sourceEmbargo.id ? Self.sourceEmbargo.until.iso8601 : ""
            return "\(id),\(title),\(blurb),\(category),\(start),39.95\(number),-75.16"
        }
        let file = (["id,title,blurb,category,start,lat,lon"] + rows).joined(separator: "\n")
        let isPublishing = dice.chance(0.8)
        try record(.imported(isPublishing: isPublishing)) {
            try desk.bring(["source.csv": file], ["publish": isPublishing])
        }
    }

    private func removeName(from id: String) throws {
        guard try desk.story(id).read("title blurb").contains(Self.name(in: id)) else { return }
        try record(.removedName(id)) {
            try desk.change(id) { story in
                story.title = "Found safe"
                story.blurb = "A child was found"
            }
        }
    }

    /// A person who publishes a story has read it, and would not publish a name that they had taken out.
    private func publish(_ id: String) throws {
        let story = try desk.story(id)
        if decisions.hasLostName(id), story.line.contains(Self.name(in: id)) { return }
        let isSensitive = story.read("categories").contains("Crime")
        try record(.published(id, isSensitive: isSensitive)) { try desk("POST /v1/stories/\(id)/publish") }
    }

    private func takeDown(_ id: String) throws {
        let action = pick(["withdraw", "delete"])
        try record(.tookDown([id])) { try desk.bulk(action, [id]) }
        diary.append("(\(action))")
    }

    private func embargo(_ id: String) throws {
        guard id != Self.sourceEmbargo.id, try desk.story(id)["id"] != nil else { return }
        try record(.embargoed(id, until: Self.embargoEnd)) {
            try desk.change(id) { $0.schedule.start = Self.embargoEnd }
        }
    }

    private func undo() throws {
        guard !decisions.deeds.isEmpty else { return }
        let revision = pick(Array(decisions.deeds.suffix(6))).revision
        try record(.undid(revision)) { try desk.undo("\(revision)", isForced: dice.chance(0.7)) }
    }

    private func backUp() throws {
        backups.append(server.scratch["backup-\(backups.count)"].path)
        try server.site.database.backUp(to: backups[backups.count - 1])
        diary.append("backup \(backups.count - 1)")
    }

    private func restore() throws {
        guard !backups.isEmpty else { return }
        let number = dice.pick(0...backups.count - 1)
        let scratch = try Scratch()
        let restore = try Restore(
            backup: backups[number], scratchFolder: scratch["copy"].path, observers: .all, at: now)
        _ = try restore.run(into: server.site.database, savingReplacedTo: scratch["replaced"].path, isExact: false)
        diary.append("restore \(number)")
    }

    private func jumpClock() {
        let time = Date.noon + 3600 * Double(dice.pick(-3...8))
        server.shared.now.withLock { $0 = time }
        diary.append("clock \(time.iso8601)")
    }
}

@Suite struct PublicRouteTests {
    private static let seedCount = ProcessInfo.processInfo.environment["HEREABOUTS_SEEDS"].flatMap(UInt64.init) ?? 4

    @Test(arguments: 1...seedCount) func noRunOfChangesShowsThePublicWhatItMayNotSee(seed: UInt64) throws {
        let newsroom = try Newsroom(seed: seed)
        var publicSightings = 0
        for _ in 1...50 {
            try newsroom.act()
            let answers = try newsroom.server.publicAnswers()
            let stories = try newsroom.desk("GET /v1/stories").json["stories"]?.elements ?? []
            for id in Newsroom.ids {
                let showing = answers.filter { $0.value.text.contains("\"\(id)\"") }
                let stored = stories.first { $0.read("id") == id } ?? [:]
                let faults = showing.isEmpty ? faultsInHiding(stored, newsroom) : faultsInShowing(id, stored, newsroom)
                try #require(faults == [], "\(id) after\n\(newsroom.diary.joined(separator: "\n"))")
                publicSightings += showing.count
            }
        }
        #expect(publicSightings > 0)
    }

    private func faultsInShowing(_ id: String, _ stored: JSONValue, _ newsroom: Newsroom) -> [String] {
        let decisions = newsroom.decisions
        let isEmbargoedAtSource = id == Newsroom.sourceEmbargo.id && newsroom.now < Newsroom.sourceEmbargo.until
        let checks = [
            "not published": stored.read("status") != "published",
            "taken down": decisions.isTakenDown(id),
            "embargoed": isEmbargoedAtSource || decisions.isEmbargoed(id, at: newsroom.now),
            "sensitive": stored.read("categories").contains("Crime") && !decisions.wasChosenWhileSensitive(id),
            "has a removed name": decisions.hasLostName(id)
                && (try? newsroom.server.shows(Newsroom.name(in: id))) != false,
        ]
        return checks.filter(\.value).map(\.key)
    }

    /// A server that showed nothing would pass every other check.
    private func faultsInHiding(_ stored: JSONValue, _ newsroom: Newsroom) -> [String] {
        let hasStarted = stored["start"]?.text.map { Date($0) <= newsroom.now } ?? true
        return stored.read("status") == "published" && hasStarted ? ["live, and not shown"] : []
    }
}
