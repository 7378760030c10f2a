import Foundation
import HereaboutsJournal
import HereaboutsMotion
import Observation

/// All that the app shows. It works the same on Core Motion and on a recording.
@MainActor @Observable
final class DayModel {
    /// For a kilometre. Changing it starts the workout afresh.
    var targetSeconds = 330.0
    private(set) var activity: MotionActivity?
    private(set) var today: Steps?
    private(set) var week: [Steps] = []
    private(set) var days: [JournalDay] = []
    /// The newest first.
    private(set) var run: [Workout.Event] = []
    private(set) var pastRuns: [Workout.Summary] = []
    private(set) var problem: String?

    private let motion: any MotionSource
    private let file: URL
    private let calendar: Calendar
    private var journal: Journal?

    init(motion: any MotionSource, file: URL, calendar: Calendar = .current) {
        (self.motion, self.file, self.calendar) = (motion, file, calendar)
    }

    var isRunning: Bool { run.first.map { $0.kind != .phase(.finish) && !$0.isSummary } ?? false }

    func followActivity() async {
        await attempt { for try await each in motion.activities() { activity = each } }
    }

    func followSteps(at now: Date = Date()) async {
        await attempt { for try await total in motion.steps(from: calendar.startOfDay(for: now)) { today = total } }
    }

    func followRun(at now: Date = Date()) async {
        await attempt {
            for try await event in Workout(targetPace: targetSeconds / 1000).events(from: motion, at: now) {
                if case .pace = run.first?.kind { run.removeFirst() }
                run.insert(event, at: 0)
            }
        }
    }

    func refresh(at now: Date = Date()) async {
        await attempt {
            let starts = (-6...0).compactMap {
                calendar.date(byAdding: .day, value: $0, to: calendar.startOfDay(for: now))
            }
            var totals: [Steps] = []
            for (start, end) in zip(starts, starts.dropFirst() + [now]) {
                totals.append(try await motion.steps(from: start, to: end))
            }
            (week, pastRuns) = (totals, try await Workout.pastRuns(in: motion, before: now))
            let before = try journal ?? Journal(contentsOf: file)
            var updated = before
            try await updated.update(from: motion, until: now)
            // A visit that came meanwhile must not be lost. The next refresh makes up for this one.
            edit { if $0 == before { $0 = updated } }
        }
    }

    /// The file is read late, since iOS may launch the app for a visit before the phone's first unlock.
    func edit(_ change: (inout Journal) -> Void) {
        do {
            var edited = try journal ?? Journal(contentsOf: file)
            change(&edited)
            (journal, days) = (edited, edited.days(in: calendar.timeZone).suffix(7).reversed())
            try edited.save(to: file)
        } catch {
            problem = "\(error)"
        }
    }

    func erase() {
        var empty = Journal()
        do {
            try empty.erase(file: file)
            (journal, days) = (empty, [])
        } catch {
            problem = "\(error)"
        }
    }

    private func attempt(_ work: () async throws -> Void) async {
        do { try await work() } catch { problem = "\(error)" }
    }
}

extension Workout.Event {
    fileprivate var isSummary: Bool { if case .summary = kind { true } else { false } }
}
