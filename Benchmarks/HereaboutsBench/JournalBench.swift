import Foundation
import HereaboutsFormats
import HereaboutsJournal
import HereaboutsModel
import HereaboutsText

/// The journal of each recorded day, from its positions and Core Motion alone, against the legs that its traveller marked.
enum JournalBench {
    private static let modes: [String: JournalEntry.Mode] = [
        "walk": .walking, "bike": .cycling, "car": .automotive, "bus": .automotive, "tram": .automotive,
        "train": .automotive, "subway": .automotive,
    ]

    static func targets(folder: String) throws -> [Target] {
        var (seconds, stays) = ([String: (right: Double, all: Double)](), [Bool]())
        for name in try FileManager.default.contentsOfDirectory(atPath: folder + "/legs").sorted() {
            var journal = Journal()
            journal.add(
                try TraceFile(TextFile(path: "\(folder)/days/\(name)"), zone: nil).trace.points.map {
                    Fix(time: $0.time, coordinate: $0.coordinate, accuracyMeters: 10)
                })
            journal.add(try MotionFile.activities(in: TextFile(path: "\(folder)/core-motion/\(name)")))
            let (entries, table) = (
                journal.entries(),
                try Table(
                    TextFile(path: "\(folder)/legs/\(name)"),
                    requiring: [Table.Column(names: ["start"]), Table.Column(names: ["end"])])
            )
            let legs = try table.rows.map { row in
                let cell = { (name: String) in row[table.position(of: Table.Column(names: [name]))] ?? "" }
                return (
                    start: try TimestampParser().parse(cell("start")).date(in: .gmt),
                    end: try TimestampParser().parse(cell("end")).date(in: .gmt), mode: cell("mode")
                )
            }
            for leg in legs {
                guard let mode = modes[leg.mode] else { continue }
                seconds[leg.mode, default: (0, 0)].all += leg.end.since(leg.start)
                seconds[leg.mode]?.right += entries.filter { $0.mode == mode }.reduce(0) {
                    $0 + $1.overlap(from: leg.start, to: leg.end)
                }
            }
            for (start, end) in zip(legs.map(\.end), legs.dropFirst().map(\.start)) where end.since(start) >= 1200 {
                let overlaps = entries.filter(\.isVisit).map { $0.overlap(from: start, to: end) }.filter { $0 > 0 }
                stays.append(overlaps.count == 1 && overlaps[0] >= 0.8 * end.since(start))
            }
        }
        Bench.table(
            ["Marked as", "Hours", "Right"],
            seconds.sorted { $0.key < $1.key }.map {
                [$0, String(format: "%.1f", $1.all / 3600), String(format: "%.0f%%", 100 * $1.right / $1.all)]
            })
        return [
            Target(
                "Journal: leg time with the right mode",
                100 * seconds.values.reduce(0) { $0 + $1.right } / seconds.values.reduce(0) { $0 + $1.all },
                atLeast: 90, "%"),
            Target(
                "Journal: of \(stays.count) stays, found as one visit",
                100 * Double(stays.count { $0 }) / Double(max(stays.count, 1)), atLeast: 90, "%"),
        ]
    }
}
