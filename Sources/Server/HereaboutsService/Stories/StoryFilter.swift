import Foundation
import HereaboutsStore
import HereaboutsText

/// Which stories a list, a map, a bulk edit or an export is about.
struct StoryFilter {
    /// A status, or something that follows from it and the clock.
    enum State: String, CaseIterable {
        case draft, published, withdrawn, live, scheduled, expired, unplaced
        /// The gate kept it from being published.
        case held
    }

    private var tests = ["1 = 1"]
    private(set) var values: [(any SQLValue)?] = []

    /// Stories that have every word, whatever its case and accents.
    init(search: String = "") {
        for word in search.searchable.split(whereSeparator: \.isWhitespace).prefix(8) {
            require("search LIKE ? ESCAPE '!'", "%\(Self.escaped(word))%")
        }
    }

    init(_ call: Call, at now: Date) throws {
        let search = try call.text("q") ?? ""
        guard search.utf8.count <= 400 else { throw FieldError("q is longer than 400 bytes", field: "q") }
        self.init(search: search)
        let seconds = now.timeIntervalSince1970
        switch try call.parameter(
            "state", "one of " + State.allCases.map(\.rawValue).joined(separator: ", "), State.init)
        {
        case nil: break
        case .live:
            require(
                "status = 'published' AND COALESCE(starts, ?) <= ? AND COALESCE(ends, ?) > ?", seconds, seconds,
                seconds + 1, seconds)
        case .scheduled: require("status = 'published' AND starts > ?", seconds)
        case .expired: require("ends <= ?", seconds)
        case .unplaced: require("pins = ''")
        case .held: require("status = 'draft' AND is_held = 1")
        case let state?: require("status = ?", state.rawValue)
        }
        if let category = try call.text("category") {
            require("categories LIKE ? ESCAPE '!'", "%|\(Self.escaped(category.searchable))|%")
        }
        if let time = try call.parameter("before", "a date", { try? TimestampParser().parse($0) }) {
            require("published < ?", time.date(in: .gmt).timeIntervalSince1970)
        }
        if let revision = try call.integer("change", in: 1...Int(1e15)) {
            require("(batch = ? OR id IN (SELECT story_id FROM history WHERE revision = ?))", revision, revision)
        }
        if let box = try call.box("within") { require(box) }
    }

    var sql: String { tests.joined(separator: " AND ") }

    mutating func require(_ test: String, _ values: any SQLValue...) {
        tests.append(test)
        self.values += values
    }

    /// Stories with a place that may reach into the box.
    mutating func require(_ box: Extent) {
        let join = box.west <= box.east ? "AND" : "OR"
        require("north >= ? AND south <= ? AND (east >= ? \(join) west <= ?)", box.south, box.north, box.west, box.east)
    }

    private static func escaped(_ text: some StringProtocol) -> String {
        text.map { "%_!".contains($0) ? "!\($0)" : "\($0)" }.joined()
    }
}
