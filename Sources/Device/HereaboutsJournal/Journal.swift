import Foundation
import HereaboutsModel
import HereaboutsStorage
import HereaboutsText

/// A person's days as visits and the trips between them. It is a value that stays wherever the app puts it: nothing here uses the network.
///
/// ```swift
/// var journal = try Journal(contentsOf: file)
/// journal.add(fixes)
/// try await journal.update(from: motion, until: .now)
/// for day in journal.days(in: .current) { print(day.steps, day.entries.count) }
/// try journal.save(to: file)
/// ```
///
/// Entries are worked out afresh from all that was added, so adding something twice changes nothing.
public struct Journal: Equatable, Sendable {
    /// A visit that the system reported, or an entry as the person wants it.
    struct Span: Codable, Equatable {
        var start: Date
        var end: Date
        var point: Coordinate?
        var mode: JournalEntry.Mode?
        var name: String?
    }

    /// The names of its members are a stored format.
    struct Contents: Codable, Equatable {
        var version = 1
        var fixes: [Fix] = []
        var activities: [MotionActivity] = []
        var steps: [Steps] = []
        var reported: [Span] = []
        var confirmed: [Span] = []
        /// Places whose visits have been forgotten.
        var named: [Span] = []
    }

    /// About a million fixes.
    private static let megabytes = 128

    private(set) var contents = Contents()

    /// Creates an empty journal.
    public init() {}

    /// Reads a journal, or starts one if there is no file.
    ///
    /// - Throws: A `StorageError` if the file cannot be read, is damaged, or is from a newer release.
    public init(contentsOf file: URL) throws {
        let read =
            try StoredFile(url: file, megabytes: Self.megabytes).read(Contents.self, upToVersion: 1) ?? Contents()
        let spans = read.reported + read.confirmed
        guard (spans + read.named).allSatisfy({ $0.point?.isValid == true }),
            spans.allSatisfy({ $0.start.isOnCalendar && $0.end.isOnCalendar && $0.start <= $0.end }),
            read.steps.allSatisfy({ $0.start.isOnCalendar && $0.end.isOnCalendar && $0.count.magnitude < 1 << 31 })
        else { throw StorageError.damaged("a visit, a leg or a count of steps is out of range") }
        (contents.steps, contents.reported, contents.confirmed, contents.named) = (
            read.steps, read.reported, read.confirmed, read.named
        )
        add(read.fixes)
        add(read.activities)
    }

    /// Writes it, readable by its owner alone and kept out of backups.
    ///
    /// - Throws: If it cannot be written, or would be over 128 MB. ``forget(before:)`` makes room.
    public func save(to file: URL) throws { try StoredFile(url: file, megabytes: Self.megabytes).write(contents) }

    /// Forgets everything, and deletes the file.
    public mutating func erase(file: URL) throws {
        contents = Contents()
        try StoredFile(url: file).remove()
    }

    /// Forgets what ended before a time, but for the names of places.
    public mutating func forget(before time: Date) {
        contents.named += contents.confirmed.filter { $0.end < time && $0.name != nil }.map {
            Span(start: .distantPast, end: .distantPast, point: $0.point, name: $0.name)
        }
        contents.fixes.removeAll { $0.time < time }
        contents.activities.removeAll { $0.start < time }
        contents.steps.removeAll { $0.end < time }
        for spans in [\Contents.reported, \.confirmed] { contents[keyPath: spans].removeAll { $0.end < time } }
    }

    /// Takes positions in any order.
    public mutating func add(_ fixes: [Fix]) {
        contents.fixes = Self.merged(contents.fixes + fixes.filter(\.isValid), by: \.time)
    }

    /// Takes activities in any order. Of several at one time, the last holds.
    public mutating func add(_ activities: [MotionActivity]) {
        contents.activities = Self.merged(contents.activities + activities.filter(\.start.isOnCalendar), by: \.start)
    }

    /// Takes one of iOS's visits. An open one has `distantFuture` for its departure, and is replaced when that is reported.
    public mutating func addVisit(at point: Coordinate, arrival: Date, departure: Date) {
        let (hasArrival, hasDeparture) = (
            arrival > .distantPast && arrival.isOnCalendar, departure < .distantFuture && departure.isOnCalendar
        )
        guard point.isValid, hasArrival || hasDeparture, arrival <= departure else { return }
        let span = Span(
            start: hasArrival ? arrival : departure, end: hasDeparture ? departure : .distantFuture, point: point)
        guard hasDeparture || !contents.reported.contains(where: { $0.start == span.start }) else { return }
        contents.reported = Self.merged(contents.reported + [span], by: \.start)
    }

    /// Takes the activities and steps that a source has gained since the last call, up to seven days' worth.
    @MainActor
    public mutating func update(from source: any MotionSource, until end: Date) async throws {
        // The last few minutes may have been smoothed since.
        let start = max(contents.steps.last { end.since($0.start) > 300 }?.start ?? .distantPast, end - 7 * 86_400)
        let activities = try await source.activities(from: start, to: end)
        guard let first = activities.first else { return }
        // A count for each spell on foot, and for each quarter of an hour of the rest, which no zone's midnight cuts.
        var edges = zip(activities, activities.dropFirst()).filter {
            ["walking", "running"].contains($0.name) != ["walking", "running"].contains($1.name)
        }.map(\.1.start)
        let from = max(start, first.start)
        edges += stride(
            from: (from.timeIntervalSince1970 / 900).rounded(.up) * 900, to: end.timeIntervalSince1970, by: 900
        ).map(Date.init(timeIntervalSince1970:))
        let times = Set(edges + [from, end]).filter { $0 >= from }.sorted()
        var totals: [Steps] = []
        do {
            for (a, b) in zip(times, times.dropFirst()) { totals.append(try await source.steps(from: a, to: b)) }
        } catch let error as MotionError where error == .unavailable {
            // Some devices have activities and no pedometer.
        }
        contents.activities.removeAll { $0.start >= first.start }
        add(activities)
        contents.steps = contents.steps.filter { $0.start < from } + totals
    }

    /// Confirms a visit, so that it keeps its times, and names it. Other visits to that place take the name too.
    public mutating func confirm(_ visit: JournalEntry, as name: String?) { pin(visit, mode: nil, name: name) }

    /// Says how an entry was really travelled.
    public mutating func correct(_ entry: JournalEntry, to mode: JournalEntry.Mode) {
        pin(entry, mode: mode, name: nil)
    }

    private mutating func pin(_ entry: JournalEntry, mode: JournalEntry.Mode?, name: String?) {
        contents.confirmed.removeAll { entry.overlap(from: $0.start, to: $0.end) > 0 }
        contents.confirmed = Self.merged(
            contents.confirmed + [
                Span(start: entry.start, end: entry.end, point: entry.path[0], mode: mode, name: name)
            ], by: \.start)
    }

    /// In order, with the last of any that share a time.
    static func merged<Value>(_ values: [Value], by time: (Value) -> Date) -> [Value] {
        values.sorted { time($0) < time($1) }.reduce(into: []) { kept, value in
            if kept.last.map(time) == time(value) { kept.removeLast() }
            kept.append(value)
        }
    }
}
