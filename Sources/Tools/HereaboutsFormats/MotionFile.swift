import Foundation
import HereaboutsModel
import HereaboutsText

/// Core Motion's readings as CSV: `time,activities,confidence`, with flags joined by `+` and none for "all false".
package enum MotionFile {
    /// The readings in order of time. Of several at one time, the last in the file holds.
    package static func activities(in file: TextFile, zone: TimeZone? = nil) throws(InputError) -> [MotionActivity] {
        let flagsColumn = Table.Column(names: ["activities", "activity", "flags"])
        let table = try Table(file, requiring: [.time, flagsColumn])
        let (time, flags) = (table.timeReader, table.position(of: flagsColumn))
        let confidence = table.position(of: Table.Column(names: ["confidence"]))
        let parser = TimestampParser(samples: table.rows.lazy.compactMap(time))
        return try table.rows.map { row throws(InputError) in
            try file.reading(row: row.line) {
                guard let text = time(row) else { throw FieldError("it has no time") }
                return MotionActivity(
                    start: try parser.instant(text).date(in: zone ?? .gmt), flags: try self.flags(row[flags] ?? ""),
                    confidence: try row[confidence].map(self.confidence) ?? .high)
            }
        }
        .sorted { $0.start < $1.start }
    }

    private static func flags(_ text: String) throws -> MotionActivity.Flags {
        let names = text.lowercased().split { "+|;, ".contains($0) }.map(String.init)
        guard let flags = MotionActivity.Flags(names: names) else {
            let known = MotionActivity.Flags.allNames.joined(separator: ", ")
            throw FieldError("activities \(text.quoted) must be among \(known), joined by +")
        }
        return flags
    }

    /// Core Motion's own raw values are 0, 1 and 2.
    private static func confidence(_ text: String) throws -> MotionActivity.Confidence {
        let numbered: [String: MotionActivity.Confidence] = ["0": .low, "1": .medium, "2": .high]
        guard let confidence = MotionActivity.Confidence(rawValue: text.lowercased()) ?? numbered[text] else {
            throw FieldError("confidence \(text.quoted) must be low, medium or high")
        }
        return confidence
    }
}
