import Foundation
import HereaboutsJournal
import HereaboutsText

/// A journal's days in words, for the terminal and the page.
struct Timeline {
    let days: [JournalDay]
    let zone: TimeZone
    let goal: Int

    var lines: [String] {
        guard !days.isEmpty else { return ["The trace is too short to hold a visit or a trip."] }
        return days.flatMap { day in
            [title(of: day)] + day.entries.map { "  " + hours(of: $0, on: day).padded(to: 16) + words(for: $0) } + [
                "  " + totals(of: day), "",
            ]
        }
    }

    /// Such as "Saturday 2026-05-16".
    func title(of day: JournalDay) -> String {
        let names = ["Thursday", "Friday", "Saturday", "Sunday", "Monday", "Tuesday", "Wednesday"]
        return "\(names[(WallClock(day.start, in: zone).day % 7 + 7) % 7]) \(WallClock(day.start, in: zone).dayName)"
    }

    /// An entry that goes past midnight is cut there.
    func hours(of entry: JournalEntry, on day: JournalDay) -> String {
        let today = WallClock(day.start, in: zone).day
        return [entry.start, entry.end].map { time in
            let clock = WallClock(time, in: zone)
            let minute = clock.day < today ? 0 : clock.day > today ? 1440 : clock.minute
            return String(format: "%02d:%02d", minute / 60, minute % 60)
        }.joined(separator: " to ")
    }

    func words(for entry: JournalEntry) -> String {
        let minutes = max(Int((entry.seconds / 60).rounded()), 1)
        let span = minutes < 60 ? "\(minutes) min" : "\(minutes / 60) h \(minutes % 60) min"
        let what =
            entry.mode.map { "\(Self.name(of: $0)) \(entry.distanceMeters.length) in \(span)" } ?? String(
                format: "At %.4f, %.4f for ", entry.path[0].latitude, entry.path[0].longitude) + span
        let isOvernight = WallClock(entry.start, in: zone).day != WallClock(entry.end - 1, in: zone).day
        return what + (entry.steps > 0 ? ", \(entry.steps.counting("step"))" : "") + (isOvernight ? " in all" : "")
    }

    func totals(of day: JournalDay) -> String {
        (["\(day.steps) of \(goal) steps"] + Self.distances(day.distanceMetersByMode)).joined(separator: "; ") + "."
    }

    static func distances(_ meters: [JournalEntry.Mode: Double]) -> [String] {
        JournalEntry.Mode.allCases.compactMap { mode in
            meters[mode].map { "\(name(of: mode).lowercased()) \($0.length)" }
        }
    }

    static func name(of mode: JournalEntry.Mode) -> String {
        [.walking: "Walked", .running: "Ran", .cycling: "Cycled", .automotive: "Rode"][mode] ?? "Went"
    }
}
