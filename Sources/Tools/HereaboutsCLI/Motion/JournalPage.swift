import Foundation
import HereaboutsJournal
import HereaboutsModel
import HereaboutsText

/// A page that needs no network and no script, so opening it tells nobody where the person was. All that goes into it is numbers
/// and our own words.
struct JournalPage {
    private static let style = """
        :root { color-scheme: light dark; --walking: #15803d; --running: #c2410c; --cycling: #7c3aed; --automotive: #2563eb; --unknown: #888; }
        body { font: 15px/1.5 system-ui, sans-serif; max-width: 980px; margin: 24px auto; padding: 0 16px; }
        h2 { margin: 32px 0 4px; } p { margin: 4px 0 12px; } small { opacity: .7; }
        section { display: grid; grid-template-columns: repeat(auto-fit, minmax(300px, 1fr)); gap: 20px; align-items: start; }
        svg { width: 100%; border-radius: 10px; background: #8881; } svg text { font-size: 13px; fill: currentColor; }
        polyline { fill: none; stroke: var(--mode); stroke-width: 3; stroke-linejoin: round; stroke-linecap: round; }
        circle { fill: Canvas; stroke: currentColor; stroke-width: 1.5; }
        ol { margin: 0; padding: 0; list-style: none; } li { display: flex; padding: 3px 10px; border-left: 4px solid var(--mode, transparent); }
        time { flex: none; width: 8.5em; opacity: .7; font-variant-numeric: tabular-nums; }
        table { border-collapse: collapse; } td { padding: 3px 14px 3px 0; } meter { width: 120px; }
        """ + JournalEntry.Mode.allCases.map { ".\($0) { --mode: var(--\($0)); }" }.joined()

    private let timeline: Timeline

    init(_ timeline: Timeline) {
        self.timeline = timeline
    }

    var html: String {
        let week = timeline.days.filter { (timeline.days.last?.start.since($0.start) ?? 0) < 6.5 * 86_400 }
        let totals =
            ["\(week.reduce(0) { $0 + $1.steps }) steps"]
            + Timeline.distances(week.reduce(into: [:]) { $0.merge($1.distanceMetersByMode, uniquingKeysWith: +) })
        let rows = week.map {
            "<tr><td>\(timeline.title(of: $0))<td><meter value=\"\(min($0.progress, 1))\" aria-label=\"Share of the goal\"></meter><td>\($0.steps) of \(timeline.goal)"
        }
        return """
            <!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
            <title>Journal</title><style>\(Self.style)</style>
            <h1>Journal</h1><h2>The week</h2><p>\(totals.joined(separator: "; ")). <small>Steps are estimated.</small></p>
            <section><table>\(rows.joined())</table>\(map(of: week.flatMap(\.entries), isNumbered: false))</section>
            \(timeline.days.map(section).joined(separator: "\n"))

            """
    }

    private func section(of day: JournalDay) -> String {
        var visits = 0
        let items = day.entries.map { entry in
            visits += entry.isVisit ? 1 : 0
            let words = entry.isVisit ? "<b>\(visits). \(timeline.words(for: entry))</b>" : timeline.words(for: entry)
            return
                "<li class=\"\(entry.mode?.rawValue ?? "visit")\"><time>\(timeline.hours(of: entry, on: day))</time>\(words)"
        }
        return
            "<h2>\(timeline.title(of: day))</h2><p>\(timeline.totals(of: day))</p><section><ol>\(items.joined())</ol>\(map(of: day.entries, isNumbered: true))</section>"
    }

    /// North is up, and distances are true from its first point.
    private func map(of entries: [JournalEntry], isNumbered: Bool) -> String {
        guard let origin = entries.first?.path.first else { return "" }
        let flat = entries.map {
            $0.path.map { SIMD2(sin(origin.bearing(to: $0)), -cos(origin.bearing(to: $0))) * origin.distance(to: $0) }
        }
        let (low, high) = (
            flat.joined().reduce(SIMD2<Double>.zero, pointwiseMin),
            flat.joined().reduce(SIMD2<Double>.zero, pointwiseMax)
        )
        let scale = (SIMD2(420, 280) / pointwiseMax(high - low, SIMD2(300, 300))).min()
        let place = { (point: SIMD2<Double>) in
            (((point - (low + high) / 2) * scale + SIMD2(240, 165)) * 10).rounded(.toNearestOrEven) / 10
        }
        let lines = zip(entries, flat).compactMap { entry, points in
            entry.mode.map {
                "<polyline class=\"\($0)\" points=\"\(points.map(place).map { "\($0.x),\($0.y)" }.joined(separator: " "))\"/>"
            }
        }
        let marks = zip(entries, flat).filter(\.0.isVisit).map { place($1[0]) }.enumerated().map { number, point in
            "<circle cx=\"\(point.x)\" cy=\"\(point.y)\" r=\"\(isNumbered ? 10 : 4)\"/>"
                + (isNumbered
                    ? "<text x=\"\(point.x)\" y=\"\(point.y + 4.5)\" text-anchor=\"middle\">\(number + 1)</text>" : "")
        }
        let bar = pow(10, log10(150 / scale).rounded(.down))
        let legend =
            "<path d=\"M16 342h\(bar * scale)\" stroke=\"currentColor\"/><text x=\"\(22 + bar * scale)\" y=\"346\">\(bar.length)</text>"
        return
            "<svg viewBox=\"0 0 480 360\" role=\"img\" aria-label=\"A map of the visits and trips\">\(lines.joined() + marks.joined() + legend)</svg>"
    }
}
