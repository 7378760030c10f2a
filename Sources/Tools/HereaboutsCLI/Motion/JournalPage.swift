import Foundation
import HereaboutsJournal
import HereaboutsModel
import HereaboutsSimulator
import HereaboutsText

/// The HTML page that `hereabouts journal --report` writes: the last week's totals, and then each day with its map.
///
/// A journal tells where one person went, as entries: visits to one spot, and the legs of trips between them, each in
/// one mode of travel.
///
/// The page loads nothing and runs no script, so opening it tells nobody where the person was. It holds only numbers,
/// pictures and our own words, so nothing in it needs escaping.
struct JournalPage {
    /// The week is the days that start within this time of the last day's start. The first of seven days starts six
    /// days before the last. The extra half day allows for a change of clocks, without letting in an eighth day.
    private static let weekSpanSeconds = 6.5 * 86_400

    /// The journal's days, and the phrases that describe them.
    private let text: JournalText
    /// The pictures to draw under the maps, the widest first.
    private let streets: [StreetImage]

    init(_ text: JournalText, streets: [StreetImage] = []) {
        self.streets = streets
        self.text = text
    }

    var html: String {
        let week = lastWeek
        let weekMap = JournalMap(entries: week.flatMap(\.entries), streets: streets, numbersVisits: false)
        return """
            <!doctype html><html lang="en"><meta charset="utf-8">\
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <title>Journal</title><style>\(Self.baseStyle)\(Self.modeStyles)</style>
            \(JournalMap.definitions(of: streets))<h1>Journal</h1><h2>The week</h2><p>\(Self.totals(of: week)). <small>Steps are estimated.</small></p>
            <section><table>\(week.map(stepsRow).joined())</table>\(weekMap.svg)</section>
            \(text.days.map(section).joined(separator: "\n"))

            """
    }

    // MARK: The week

    private var lastWeek: [JournalDay] {
        guard let lastDay = text.days.last else { return [] }
        return text.days.filter { lastDay.start.since($0.start) < Self.weekSpanSeconds }
    }

    /// Such as "41200 steps; walked 30.5 km; rode 84.0 km".
    private static func totals(of days: [JournalDay]) -> String {
        var steps = 0
        var metersByMode: [JournalEntry.Mode: Double] = [:]
        for day in days {
            steps += day.steps
            metersByMode.merge(day.distanceMetersByMode, uniquingKeysWith: +)
        }
        let phrases = ["\(steps) steps"] + JournalText.distancePhrases(metersByMode)
        return phrases.joined(separator: "; ")
    }

    /// A table row that shows how near a day's steps came to the daily goal. `day.progress` is 1 at the goal.
    private func stepsRow(for day: JournalDay) -> String {
        let meter = #"<meter value="\#(min(day.progress, 1))" aria-label="Share of the goal"></meter>"#
        return "<tr><td>\(text.title(of: day))<td>\(meter)<td>\(day.steps) of \(text.stepGoal)"
    }

    // MARK: One day

    /// The day's entries beside its map. Visits have the same numbers in both.
    private func section(for day: JournalDay) -> String {
        var visitCount = 0
        var items = ""
        for entry in day.entries {
            var description = text.describe(entry)
            if entry.isVisit {
                visitCount += 1
                description = "<b>\(visitCount). \(description)</b>"
            }
            // Only a leg of a trip has a mode of travel.
            let cssClass = entry.mode?.rawValue ?? "visit"
            items += #"<li class="\#(cssClass)"><time>\#(text.timeRange(of: entry, on: day))</time>\#(description)"#
        }

        let heading = "<h2>\(text.title(of: day))</h2><p>\(text.totals(of: day))</p>"
        let map = JournalMap(entries: day.entries, streets: streets, numbersVisits: true)
        return "\(heading)<section><ol>\(items)</ol>\(map.svg)</section>"
    }

    // MARK: Style

    /// Gives each mode of travel a class, which sets `--mode` to that mode's colour. An example is
    /// `.walking { --mode: var(--walking); }`.
    private static let modeStyles = JournalEntry.Mode.allCases.map { ".\($0) { --mode: var(--\($0)); }" }.joined()

    private static let baseStyle = """
        :root { color-scheme: light dark; --walking: #15803d; --running: #c2410c; --cycling: #7c3aed; \
        --automotive: #2563eb; --unknown: #888; }
        body { font: 15px/1.5 system-ui, sans-serif; max-width: 980px; margin: 24px auto; padding: 0 16px; }
        h2 { margin: 32px 0 4px; } p { margin: 4px 0 12px; } small { opacity: .7; }
        section { display: grid; grid-template-columns: repeat(auto-fit, minmax(300px, 1fr)); gap: 20px; \
        align-items: start; }
        svg { width: 100%; border-radius: 10px; background: #8881; } svg text { font-size: 13px; fill: currentColor; }
        svg.streets { color-scheme: light; color: #1d2126; } svg a text { font-size: 10px; }
        polyline { fill: none; stroke: var(--mode); stroke-width: 3; stroke-linejoin: round; stroke-linecap: round; }
        circle { fill: Canvas; stroke: currentColor; stroke-width: 1.5; }
        ol { margin: 0; padding: 0; list-style: none; } \
        li { display: flex; padding: 3px 10px; border-left: 4px solid var(--mode, transparent); }
        time { flex: none; width: 8.5em; opacity: .7; font-variant-numeric: tabular-nums; }
        table { border-collapse: collapse; } td { padding: 3px 14px 3px 0; } meter { width: 120px; }
        """
}
