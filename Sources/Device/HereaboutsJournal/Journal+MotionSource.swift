import Foundation
import HereaboutsModel
import HereaboutsText

// Copying activities and steps from a motion source, such as Core Motion, which forgets them after a week. An
// *activity* says what the person was doing, such as walking, from its start until the next one.
extension Journal {
    /// How far back a source remembers.
    private static let sourceMemorySeconds = 7 * 86_400.0
    /// At least this much of the recent past is read again, since the source may have revised it.
    private static let rereadSeconds = 300.0
    /// Steps are counted for each quarter of an hour. Every time zone is a whole number of quarters from UTC, so no
    /// count spans midnight, and each belongs to one day.
    private static let stepIntervalSeconds = 900.0

    /// Takes the activities and steps that a source has gained since the last call, up to seven days' worth.
    @MainActor
    public mutating func update(from source: any MotionSource, until end: Date) async throws {
        // The journal holds steps as a series of counts, each for a short period. Reading resumes at the start of the
        // last count that began over five minutes ago. That count and all later ones are replaced.
        let firstCountToReplace = records.stepCounts.last { end.since($0.start) > Self.rereadSeconds }
        let start = max(firstCountToReplace?.start ?? .distantPast, end - Self.sourceMemorySeconds)
        let activities = try await source.activities(from: start, to: end)
        guard let firstActivity = activities.first else { return }

        // The first activity may have begun before `start`, or the source's records may begin only after it.
        let countingStart = max(start, firstActivity.start)
        let boundaries = Self.stepCountBoundaries(from: countingStart, to: end, activities: activities)
        let stepCounts = try await Self.stepCounts(between: boundaries, from: source)

        // What has just been read replaces the journal's older copy of the same time.
        records.activities.removeAll { $0.start >= firstActivity.start }
        add(activities)
        records.stepCounts = records.stepCounts.filter { $0.start < countingStart } + stepCounts
    }

    /// The times at which one count of steps ends and the next begins, in order. They are each quarter of an hour, and
    /// each start and end of a spell on foot.
    private static func stepCountBoundaries(from start: Date, to end: Date, activities: [MotionActivity]) -> [Date] {
        var boundaries: Set<Date> = [start, end]
        for (activity, next) in zip(activities, activities.dropFirst()) where isOnFoot(activity) != isOnFoot(next) {
            boundaries.insert(next.start)
        }
        let firstQuarter = (start.timeIntervalSince1970 / stepIntervalSeconds).rounded(.up) * stepIntervalSeconds
        for quarter in stride(from: firstQuarter, to: end.timeIntervalSince1970, by: stepIntervalSeconds) {
            boundaries.insert(Date(timeIntervalSince1970: quarter))
        }
        return boundaries.filter { $0 >= start }.sorted()
    }

    private static func isOnFoot(_ activity: MotionActivity) -> Bool {
        activity.name == "walking" || activity.name == "running"
    }

    @MainActor
    private static func stepCounts(between boundaries: [Date], from source: any MotionSource) async throws -> [Steps] {
        var counts: [Steps] = []
        do {
            for (start, end) in zip(boundaries, boundaries.dropFirst()) {
                counts.append(try await source.steps(from: start, to: end))
            }
        } catch let error as MotionError where error == .unavailable {
            // Some devices have activities and no pedometer. That is no failure: with no counts, the journal estimates
            // the steps.
        }
        return counts
    }
}
