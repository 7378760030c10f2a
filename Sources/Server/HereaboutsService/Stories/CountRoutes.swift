import Foundation
import HereaboutsHTTP
import HereaboutsStore
import HereaboutsText
import HereaboutsWire

/// How often stories were shown and opened. A report is added to the day's totals, and nothing else of it is kept.
struct CountRoutes {
    let site: Site

    var routes: [Route] {
        [
            Route("POST", "/v1/counts", needing: nil, report), Route(editor: "GET", "/counts", needing: .read, summary),
            Route(editor: "GET", "/counts.csv", needing: .read, work: .reports, spreadsheet),
        ]
    }

    private func report(_ call: Call) throws -> Response {
        let fields = try call.fields()
        try fields.allowOnly(["counts"])
        guard try fields.required("counts", .list(of: .object)).count <= Count.maxPerReport else {
            throw FieldError("a report may have \(Count.maxPerReport) counts", field: "counts")
        }
        // The phone's calendar may be a day ahead. What is out of range or unknown is dropped in silence, so that the
        // answer cannot be used to find a draft.
        let days = day(ago: Count.maxAgeDays + 1)...day(ago: -1)
        let counts = try fields.each("counts") { _, count throws(FieldError) in try Count(count) }.filter {
            days.contains($0.day)
        }
        // A report counts once for each story and day, however often it repeats them.
        let distinct = Dictionary(counts.map { ([$0.story.printable, $0.day], $0) }) { first, second in
            var greater = first
            greater.shown = max(first.shown, second.shown)
            greater.opened = max(first.opened, second.opened)
            return greater
        }
        try site.database.write { connection in
            for count in distinct.values {
                try connection.execute(
                    """
                    INSERT INTO counts SELECT id, ?, ?, ? FROM stories WHERE id = ? AND status <> 'draft'
                    ON CONFLICT (story_id, day) DO UPDATE SET shown = counts.shown + excluded.shown, opened = counts.opened + excluded.opened
                    """, count.day, count.shown, count.opened, count.story.printable)
            }
        }
        return .empty
    }

    private func summary(_ call: Call) throws -> Response {
        let (test, values) = try scope(of: call)
        return try site.database.read { connection in
            let totals = try connection.rows(
                "SELECT day, SUM(shown), SUM(opened) FROM counts WHERE \(test) GROUP BY day", values
            ) { ($0.text(0), ($0.int(1), $0.int(2))) }
            let byDay = Dictionary(totals) { $1 }
            let days = try (0..<span(of: call)).reversed().map(day).map {
                ["day": $0, "shown": byDay[$0]?.0 ?? 0, "opened": byDay[$0]?.1 ?? 0] as JSONValue
            }
            let stories = try connection.rows(
                "SELECT story_id, SUM(shown), SUM(opened) FROM counts WHERE \(test) GROUP BY story_id ORDER BY 2 DESC, 1 LIMIT 100",
                values
            ) {
                [
                    "id": $0.text(0), "title": try connection.story($0.text(0))?.story.title, "shown": $0.int(1),
                    "opened": $0.int(2),
                ] as JSONValue
            }
            return Response(json: ["days": days, "stories": stories])
        }
    }

    private func spreadsheet(_ call: Call) throws -> Response {
        let (test, values) = try scope(of: call)
        var sheet = CSV(["day", "story", "title", "shown", "opened"])
        try site.database.read { connection in
            try connection.forEach(
                "SELECT day, story_id, shown, opened FROM counts WHERE \(test) ORDER BY day, story_id", values
            ) {
                sheet.add([$0.text(0), $0.text(1), try connection.story($0.text(1))?.story.title, $0.int(2), $0.int(3)])
            }
        }
        return sheet.response(named: "counts.csv")
    }

    private func scope(of call: Call) throws -> (String, [(any SQLValue)?]) {
        let first = day(ago: try span(of: call) - 1)
        return try call.text("story").map { ("day >= ? AND story_id = ?", [first, $0]) } ?? ("day >= ?", [first])
    }

    private func span(of call: Call) throws -> Int { try call.integer("days", in: 1...3660) ?? 30 }
    private func day(ago days: Int) -> String { WallClock(site.now() - Double(days) * 86_400, in: .gmt).dayName }
}
