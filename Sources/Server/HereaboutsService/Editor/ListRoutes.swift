import Foundation
import HereaboutsGeo
import HereaboutsHTTP
import HereaboutsModel
import HereaboutsStore
import HereaboutsText

/// The editor's list and map of stories, drafts too, and what it shows beside one of them.
struct ListRoutes {
    private static let pageSize = 50
    private static let presenceSeconds = 30.0

    let site: Site

    var routes: [Route] {
        [
            Route(editor: "GET", "/stories", needing: .read, list), Route(editor: "GET", "/map", needing: .read, map),
            Route(editor: "GET", "/categories", needing: .read, categories),
            Route(editor: "GET", "/stories.csv", needing: .read, work: .reports, spreadsheet),
            Route(editor: "POST", "/sensitive", needing: .draft, work: .reads, sensitiveCategory),
            Route(editor: "POST", "/stories/{id}/presence", needing: .read, presence),
        ]
    }

    private func list(_ call: Call) throws -> Response {
        let (filter, offset) = (
            try StoryFilter(call, at: site.now()), try call.integer("offset", in: 0...100_000_000) ?? 0
        )
        return try site.database.read { connection in
            let ids = try connection.rows(
                "SELECT id FROM stories WHERE \(filter.sql) ORDER BY version DESC, published DESC NULLS LAST, id LIMIT ? OFFSET ?",
                filter.values + [Self.pageSize, offset]
            ) { $0.text(0) }
            let stories = try ids.compactMap(connection.story).map { record -> JSONValue in
                let story = try record.story
                return story.head + [
                    "status": record.status.rawValue, "place_count": story.places.count,
                    "is_silenced": record.status == .published && record.tiles.isEmpty, "note": record.safeguards.note,
                ]
            }
            let summary = try connection.rows(
                "SELECT COUNT(*), MIN(west), MIN(south), MAX(east), MAX(north) FROM stories WHERE \(filter.sql)",
                filter.values
            ) { row -> JSONValue in
                ["count": row.int(0), "extent": row.double(1) == nil ? nil : (1...4).compactMap(row.double)]
            }
            return Response(json: (summary.first ?? [:]) + ["stories": stories])
        }
    }

    /// Places are gathered into squares of about 64 pixels here, so that the browser gets a few hundred marks at most.
    private func map(_ call: Call) throws -> Response {
        struct Cluster {
            var sum = SIMD2<Double>.zero
            var count = 0
            var low = SIMD2<Double>(repeating: .infinity)
            var high = SIMD2<Double>(repeating: -.infinity)
            var story = ""
        }
        guard let box = try call.box("bbox"), let zoom = try call.integer("zoom", in: 0...22) else {
            throw FieldError("bbox and zoom are both needed", field: "bbox")
        }
        var filter = try StoryFilter(call, at: site.now())
        filter.require(box)
        let width = box.longitudes.reduce(0) { $0 + $1.upperBound - $1.lowerBound }
        let (cell, longitudes) = (
            max(90 / pow(2, Double(zoom)), width / 60, (box.north - box.south) / 60), box.longitudes
        )
        return try site.database.read { connection in
            var clusters: [SIMD2<Int>: Cluster] = [:]
            try connection.forEach("SELECT pins, id FROM stories WHERE \(filter.sql)", filter.values) { row in
                for pin in Coordinate.pins(in: row.text(0))
                where (box.south...box.north).contains(pin.latitude)
                    && longitudes.contains(where: { $0.contains(pin.longitude) })
                {
                    let (point, north) = (
                        SIMD2(pin.latitude, pin.longitude),
                        asinh(tan(min(max(pin.latitude, -85), 85) * .pi / 180)) * 180 / .pi
                    )
                    let key = SIMD2<Int>(SIMD2(north, pin.longitude) / cell, rounding: .down)
                    var cluster = clusters[key] ?? Cluster(story: row.text(1))
                    (cluster.sum, cluster.count) = (cluster.sum + point, cluster.count + 1)
                    (cluster.low, cluster.high) = (pointwiseMin(cluster.low, point), pointwiseMax(cluster.high, point))
                    clusters[key] = cluster
                }
            }
            let marks = try clusters.values.map { cluster -> JSONValue in
                let middle = cluster.sum / Double(cluster.count)
                let mark: JSONValue = ["lat": middle.x, "lon": middle.y, "count": cluster.count]
                guard cluster.count == 1, let record = try connection.story(cluster.story) else {
                    return mark + ["extent": [cluster.low.y, cluster.low.x, cluster.high.y, cluster.high.x]]
                }
                let story = try record.story
                let place = story.places.first {
                    $0.area.bounds.center.distance(to: Coordinate(latitude: middle.x, longitude: middle.y)) < 0.01
                }
                return mark + [
                    "story": story.head + ["status": record.status.rawValue], "place": zoom >= 13 ? place : nil,
                ]
            }
            return Response(json: ["marks": marks])
        }
    }

    private func categories(_ call: Call) throws -> Response {
        var counts: [Substring: Int] = [:]
        try site.database.read {
            try $0.forEach("SELECT categories, COUNT(*) FROM stories WHERE categories <> '' GROUP BY categories") {
                row in
                for name in row.text(0).split(separator: "|") { counts[name, default: 0] += row.int(1) }
            }
        }
        return Response(json: [
            "categories": counts.sorted { ($1.value, $0.key) < ($0.value, $1.key) }.prefix(200).map { String($0.key) }
                .sorted()
        ])
    }

    /// The first of some categories that needs a person's decision before a story is published in it, for the page to ask.
    private func sensitiveCategory(_ call: Call) throws -> Response {
        let fields = try call.fields()
        let story = Story(
            id: "", title: "", categories: try fields.required("categories", .list(of: .string)), places: [])
        return try site.database.read { connection in
            let stored = try fields.optional("story", .string).flatMap { try connection.story($0.printable) }
            let decided = stored.flatMap { $0.status == .published ? $0.safeguards : nil } ?? Safeguards()
            let gate = try connection.gate(at: site.now(), author: "")
            return Response(json: ["category": gate.unapprovedCategory(of: story, decided)])
        }
    }

    private func spreadsheet(_ call: Call) throws -> Response {
        let filter = try StoryFilter(call, at: site.now())
        var sheet = StorySheet()
        try site.database.read { connection in
            let query = "SELECT \(StoryRecord.columns) FROM stories WHERE \(filter.sql) ORDER BY id"
            try connection.forEach(query, filter.values) { try sheet.add(StoryRecord($0)) }
        }
        return sheet.csv.response(named: "stories.csv")
    }

    /// The page says every ten seconds that it has a story open, and hears who else has, and whether it has changed.
    private func presence(_ call: Call) throws -> Response {
        let (id, account, now) = (call.values[0], call.caller?.account?.id ?? "", site.now().timeIntervalSince1970)
        let isLeaving = try call.fields().optional("leaving", .bool) ?? false
        return try site.database.write { connection in
            try connection.execute(
                "DELETE FROM open_stories WHERE seen < ? OR story_id = ? AND account_id = ?",
                now - Self.presenceSeconds,
                id, account)
            guard let record = try connection.story(id) else {
                throw HTTPError(404, "not_found", "there is no such story")
            }
            let others = try connection.rows(
                "SELECT name FROM open_stories JOIN accounts ON id = account_id WHERE story_id = ?", [id]
            ) { $0.text(0) }
            if !isLeaving { try connection.execute("INSERT INTO open_stories VALUES (?, ?, ?)", id, account, now) }
            let silenced = try connection.areas().silencedPlaces(of: record.story)
            return Response(json: [
                "others": others, "version": record.version, "silenced": silenced, "source": record.origin.source,
                "conflicts": record.safeguards.conflicts.map(\.description),
                "may_change": (try? call.requireRight(toChange: record)) != nil,
                "in_review": try connection.number("SELECT COUNT(*) FROM \(ReviewRow.open) AND story_id = ?", [id]),
            ])
        }
    }
}
