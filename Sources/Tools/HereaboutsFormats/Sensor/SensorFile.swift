import Foundation
import HereaboutsModel
import HereaboutsText

/// Reads an accelerometer's CSV file as it comes, so that a day takes no more memory than a minute.
package struct SensorFile {
    /// Enough rows to tell the units and the rate by.
    private static let sampleRows = 3000
    private static let longestLineBytes = 1 << 16

    package let name: String
    /// What was passed over.
    package private(set) var warnings: [InputError] = []
    /// Whether its times are dates, and not a count from the start.
    package private(set) var hasDates = false
    private var layout: SensorLayout?
    private var units: SensorUnits?
    private var above: [String] = []
    private var early: [SensorLayout.Row] = []
    private var clock = SensorClock()
    private var (line, skipped, zeros) = (0, 0, 0)

    /// Gives each sample in g, in order of time.
    package init(path: String, _ take: (AccelerometerSample) -> Void) throws(InputError) {
        name = path
        guard let handle = FileHandle(forReadingAtPath: path), var chunk = try? Self.next(handle) else {
            // Its error names the cause.
            _ = try TextFile.data(at: path)
            throw InputError(file: path, "it cannot be read")
        }
        if chunk.prefix(200).contains(0) {
            // UTF-16 is from a spreadsheet, which holds no day of samples.
            chunk = Array(
                try TextFile(
                    name: path, data: Data(chunk) + ((try? handle.read(upToCount: TextFile.largestBytes)) ?? Data())
                ).text.utf8)
        }
        var rest: [UInt8] = []
        while !chunk.isEmpty {
            rest += chunk
            rest.removeFirst(try lines(in: rest, take))
            try check(length: rest.count - 1)
            guard let more = try? Self.next(handle) else {
                throw InputError(file: path, row: line + 1, "it could not be read to its end")
            }
            chunk = more
        }
        _ = try lines(in: rest + [10, 10], take)
        guard layout != nil else { throw SensorLayout.missingColumns(in: above, file: path) }
        if units == nil { try settleUnits(take) }
        if skipped > 1 { warnings.append(InputError(file: path, "\(skipped) rows in all were passed over")) }
        give(nil, take)
        warnings += clock.notes.map { InputError(file: path, row: $0.row, $0.message) }
        guard clock.dropped <= max(line / 5, 10), clock.notes.count < 10 else {
            throw InputError(file: path, "its rows are not in order of time. Sort them")
        }
    }

    private static func next(_ handle: FileHandle) throws -> [UInt8] {
        Array(try handle.read(upToCount: 1 << 20) ?? Data())
    }

    private func check(length: Int) throws(InputError) {
        guard length <= Self.longestLineBytes else {
            throw InputError(file: name, row: line + 1, "the line is longer than 64 KB")
        }
    }

    /// Returns how many bytes were whole lines. A last CR waits, since its LF may follow.
    private mutating func lines(in bytes: [UInt8], _ take: (AccelerometerSample) -> Void) throws(InputError) -> Int {
        var (start, index) = (0, 0)
        while index < bytes.count - 1 {
            if bytes[index] == 10 || bytes[index] == 13 {
                try check(length: index - start)
                line += 1
                if index > start { try read(bytes, start..<index, take) }
                if bytes[index] == 13, bytes[index + 1] == 10 { index += 1 }
                start = index + 1
            }
            index += 1
        }
        return start
    }

    private mutating func read(_ bytes: [UInt8], _ range: Range<Int>, _ take: (AccelerometerSample) -> Void)
        throws(InputError)
    {
        if layout == nil {
            let text = String(decoding: bytes[range], as: UTF8.self)
            layout = SensorLayout(header: text)
            guard layout == nil else { return }
            above.append(text)
            // With no header at all, four numbers are the time and the axes.
            layout = above.count == 1 ? SensorLayout(numbers: text) : nil
            guard above.count <= 30 else { throw SensorLayout.missingColumns(in: above, file: name) }
        }
        do throws(FieldError) {
            guard var row = try layout?.row(in: bytes, range) else { return }
            // A sensor that has not started gives these.
            guard row.value != .zero else {
                zeros += 1
                return
            }
            row.line = line
            guard units == nil else { return give(row, take) }
            early.append(row)
        } catch {
            skipped += 1
            if skipped == 1 { warnings.append(InputError(file: name, row: line, "\(error), so it was passed over")) }
            guard skipped <= 1000 || skipped < line / 2 else {
                throw InputError(file: name, row: line, "\(error), like most rows")
            }
        }
        if early.count == Self.sampleRows { try settleUnits(take) }
    }

    private mutating func settleUnits(_ take: (AccelerometerSample) -> Void) throws(InputError) {
        do {
            units = try SensorUnits(
                early, isLinear: layout?.isLinear == true || early.isEmpty && zeros > 0, seconds: layout?.seconds)
        } catch {
            throw early.isEmpty && !warnings.isEmpty ? warnings[0] : InputError(file: name, error.description)
        }
        hasDates = early[0].time * (units?.seconds ?? 1) > 3e8
        for row in early { give(row, take) }
        early = []
    }

    private mutating func give(_ next: SensorLayout.Row?, _ take: (AccelerometerSample) -> Void) {
        var next = next
        next?.time *= units?.seconds ?? 1
        guard let row = clock.take(next), let value = (units?.gravities).map({ row.value * $0 }) else { return }
        take(AccelerometerSample(time: Date(timeIntervalSince1970: row.time), x: value.x, y: value.y, z: value.z))
    }
}
