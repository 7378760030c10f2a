import Foundation
import HereaboutsJournal
import HereaboutsMotion
import Observation

/// Everything that the app's three screens show: steps, the journal and the current run.
///
/// It reads any `MotionSource`, so it works the same on Core Motion and, in tests, on a recording.
@MainActor @Observable
final class DayModel {
    private static let daysShown = 7

    /// The pace that the runner aims for. The app starts the workout afresh when it changes.
    var targetSecondsPerKilometer = 330.0
    private(set) var activity: MotionActivity?
    private(set) var stepsToday: Steps?
    /// The steps of each of the last seven days, ending with today.
    private(set) var stepsByDay: [Steps] = []
    /// The journal's last seven days, newest first.
    private(set) var journalDays: [JournalDay] = []
    /// What has happened in the workout, newest first.
    private(set) var workoutEvents: [Workout.Event] = []
    private(set) var pastRuns: [Workout.Summary] = []
    /// The latest error, in words.
    private(set) var errorMessage: String?

    private let motion: any MotionSource
    private let journalFile: URL
    private let calendar: Calendar
    /// Nil until the file has been read.
    private var journal: Journal?

    init(motion: any MotionSource, journalFile: URL, calendar: Calendar = .current) {
        self.motion = motion
        self.journalFile = journalFile
        self.calendar = calendar
    }

    var isWorkoutInProgress: Bool {
        guard let latest = workoutEvents.first else { return false }
        switch latest.kind {
        case .phase(.finish), .summary: return false
        case .phase, .pace, .split: return true
        }
    }

    // MARK: Live updates, each of which runs until its task is cancelled

    func observeActivity() async {
        await showingErrors {
            for try await latest in motion.activities() {
                activity = latest
            }
        }
    }

    func observeSteps(at now: Date = Date()) async {
        await showingErrors {
            for try await total in motion.steps(from: calendar.startOfDay(for: now)) {
                stepsToday = total
            }
        }
    }

    func observeWorkout(at now: Date = Date()) async {
        let workout = Workout(targetPace: targetSecondsPerKilometer / 1000)
        await showingErrors {
            for try await event in workout.events(from: motion, at: now) {
                // A report of the pace is shown only until the next event.
                if case .pace = workoutEvents.first?.kind {
                    workoutEvents.removeFirst()
                }
                workoutEvents.insert(event, at: 0)
            }
        }
    }

    // MARK: The past week

    /// Catches up with what the phone has recorded since the app was last in front.
    func refresh(at now: Date = Date()) async {
        await showingErrors {
            let steps = try await dailySteps(until: now)
            pastRuns = try await Workout.pastRuns(in: motion, before: now)
            stepsByDay = steps
            try await updateJournal(until: now)
        }
    }

    private func dailySteps(until now: Date) async throws -> [Steps] {
        let today = calendar.startOfDay(for: now)
        let starts = (0..<Self.daysShown).reversed().compactMap { daysAgo in
            calendar.date(byAdding: .day, value: -daysAgo, to: today)
        }
        let ends = starts.dropFirst() + [now]

        var totals: [Steps] = []
        for (start, end) in zip(starts, ends) {
            totals.append(try await motion.steps(from: start, to: end))
        }
        return totals
    }

    // MARK: The journal

    /// Changes the journal, shows the result and saves it.
    func editJournal(_ change: (inout Journal) -> Void) {
        do {
            var edited = try loadJournal()
            change(&edited)
            journal = edited
            journalDays = edited.days(in: calendar.timeZone).suffix(Self.daysShown).reversed()
            try edited.save(to: journalFile)
        } catch {
            errorMessage = "\(error)"
        }
    }

    func eraseJournal() {
        var empty = Journal()
        do {
            try empty.erase(file: journalFile)
            journal = empty
            journalDays = []
        } catch {
            errorMessage = "\(error)"
        }
    }

    private func updateJournal(until now: Date) async throws {
        let original = try loadJournal()
        var updated = original
        try await updated.update(from: motion, until: now)

        editJournal { current in
            // A visit that came during the update must not be lost. The update is then left to the next refresh.
            if current == original { current = updated }
        }
    }

    /// The file is not read at launch, because iOS may launch the app for a visit before the phone's first unlock.
    private func loadJournal() throws -> Journal {
        try journal ?? Journal(contentsOf: journalFile)
    }

    private func showingErrors(_ work: () async throws -> Void) async {
        do {
            try await work()
        } catch {
            errorMessage = "\(error)"
        }
    }
}
