import Foundation
import HereaboutsFormats
import HereaboutsModel
import HereaboutsMotion
import HereaboutsText
import Testing

/// Accelerometers' files, and the `motion`, `workout` and `journal` commands.
@Suite struct MotionCommandTests {
    /// A way in which a recorder writes its samples.
    enum FileStyle: CaseIterable {
        case plain, noHeader, titleAndCarriageReturns, phyphox, decimalCommas, sensorLogger
        case unixMilliseconds, elapsedMilliseconds, elapsedNanoseconds, isoDates

        func text(of body: Body) -> String {
            let noon = Date.noon.timeIntervalSince1970
            switch self {
            case .plain:
                return body.csv()
            case .noHeader:
                return body.csv(header: "")
            case .titleAndCarriageReturns:
                return "My walk\n\n"
                    + body.csv(header: "TIME,Acc X,Acc Y,Acc Z").replacingOccurrences(of: "\n", with: "\r\n")
            case .phyphox:
                let header = #""Time (s)","Acceleration x (m/s^2)","Acceleration y (m/s^2)","Acceleration z (m/s^2)""#
                return body.csv(header: header, unit: 9.80665) { String(format: "%.6E", $0) }
            case .decimalCommas:
                return body.csv().replacingOccurrences(of: ",", with: ";").replacingOccurrences(of: ".", with: ",")
            case .sensorLogger:
                return body.csv(header: "time,seconds_elapsed,x,y,z", unit: 9.80665) { seconds in
                    String(format: "%.0f,%.4f", (noon + seconds) * 1e9, seconds)
                }
            case .unixMilliseconds:
                return body.csv(header: "timestamp,ax,ay,az") { String(format: "%.0f", (noon + $0) * 1000) }
            case .elapsedMilliseconds:
                return body.csv { String(format: "%.0f", $0 * 1000) }
            case .elapsedNanoseconds:
                return body.csv { String(format: "%.0f", $0 * 1e9) }
            case .isoDates:
                return body.csv { String(format: "2026-05-16T12:00:%06.3fZ", $0) }
            }
        }
    }

    private let folder: Scratch
    private let body = Body(rate: 25).rest(10).walk(20)

    init() throws {
        folder = try Scratch()
    }

    /// The header and the rows of the body's file, each with its line feed.
    private var lines: [String] { body.csv().split(separator: "\n").map { $0 + "\n" } }

    private func read(_ text: String) throws -> (samples: [AccelerometerSample], warnings: [InputError]) {
        try folder.write("a.csv", text)
        var samples: [AccelerometerSample] = []
        let file = try SensorFile(path: folder["a.csv"].path) { samples.append($0) }
        return (samples, file.warnings)
    }

    // MARK: Reading files

    @Test(arguments: FileStyle.allCases) func everyUnitAndLayoutReadsAlike(style: FileStyle) throws {
        let (samples, warnings) = try read(style.text(of: body))

        #expect(warnings.isEmpty)
        try #require(samples.count == body.samples.count)
        let timeErrors = zip(samples, body.samples).map { read, written in
            abs(read.time.since(samples[0].time) - written.time.since(.noon))
        }
        let squaredAccelerationErrors = zip(samples, body.samples).map { read, written in
            let error = read.acceleration - written.acceleration
            return (error * error).sum()
        }
        #expect(timeErrors.allSatisfy { $0 < 0.002 })
        #expect(squaredAccelerationErrors.allSatisfy { $0 < 1e-7 })
    }

    @Test func aSeparatorInsideAQuotedNameDoesNotShiftTheColumns() throws {
        let text = body.csv(header: #"t,"Note, if any",x,y,z"#) { String(format: "%.4f,", $0) }

        #expect(try read(text).samples.count == body.samples.count)
    }

    @Test func aFileThatCannotBeUsedIsRefusedWithItsCause() {
        let rowsWithoutGravity = (0..<200).map { "\(Double($0) / 50),0.01,-0.02,0.01\n" }.joined()

        expectError("a.csv", "no gravity") { try read("t,x,y,z\n" + rowsWithoutGravity) }
        expectError("too slow", "5") { try read(Body(rate: 5).walk(60).csv()) }
        expectError("columns", "t,x,y") { try read("t,x,y\n1,2,3\n") }
        expectError("empty") { try read("") }
        expectError("no samples") { try read("t,x,y,z\n") }
    }

    @Test func aNumberWithAPositiveExponentIsReadExactly() throws {
        let rows = (0..<200).map { "\(Double($0) / 50),0,0,\($0 == 100 ? "0.00001E10" : "1")\n" }.joined()
        let sameRowsInFull = rows.replacingOccurrences(of: "0.00001E10", with: "100000")

        let samples = try read("t,x,y,z\n" + rows).samples

        #expect(try samples.map(\.acceleration) == read("t,x,y,z\n" + sameRowsInFull).samples.map(\.acceleration))
    }

    @Test func aBadRowIsNamedInAWarning() throws {
        let warnings = try read(body.csv() + "31,oops,0,1\n").warnings

        #expect(warnings.map(\.row) == [body.samples.count + 2])
    }

    @Test func aClockThatIsSetBackLosesNothing() throws {
        let (samples, warnings) = try read((lines + lines.dropFirst()).joined())

        #expect(samples.count == 2 * body.samples.count)
        #expect(warnings.map(\.row) == [lines.count + 1])
    }

    @Test func oneWildTimeCostsOnlyItsOwnRow() throws {
        var lines = lines
        lines.insert("9999,0,0,1\n", at: 100)

        let (samples, warnings) = try read(lines.joined())

        #expect(samples.count == body.samples.count)
        #expect(warnings.map(\.row) == [101])
    }

    @Test func aLargeCountOfMillisecondsIsNotTakenForADate() throws {
        let text = body.csv { String(format: "%.0f", 1e9 + $0 * 1000) }

        #expect(try read(text).samples.count == body.samples.count)
    }

    @Test func theUnitOfTimeInTheHeaderIsBelieved() {
        expectError("too slow") { try read(Body(rate: 0.2).walk(600).csv(header: "time (s),x,y,z")) }
    }

    // MARK: Commands

    @Test func motionPrintsSegmentsAndStepsAsJSON() throws {
        try folder.write("a.csv", body.gap(10).run(20).csv())

        let output = try folder.hereabouts("motion a.csv --json").json
        let recording = try #require(output["recordings"]?.elements?.first)
        let segments = try #require(recording["segments"]?.elements)

        let activities = segments.map { $0["activity"]?.text }.filter { $0 != "moving" }
        #expect(activities == ["stationary", "walking", "unknown", "running"])
        #expect(segments.first?["start"]?.text == "0")
        for (segment, next) in zip(segments, segments.dropFirst()) { #expect(segment["end"] == next["start"]) }

        let steps = try #require(Int(recording["steps"]?.text ?? ""))
        #expect((88...96).contains(steps))
        #expect(recording["file"]?.text == "a.csv")
    }

    @Test func motionExitsWith1ForAMissingFileAnd2ForNone() throws {
        #expect(try folder.hereabouts("motion missing.csv").status == 1)
        #expect(try folder.hereabouts("motion").status == 2)
    }

    @Test func workoutTellsARunAgainstEarlierOnes() throws {
        try folder.write("today.csv", Body(rate: 15).walk(40).run(400).walk(50).csv())
        try folder.write("monday.csv", Body(rate: 15).run(200).csv())

        let output = try folder.hereabouts("workout today.csv monday.csv --target 4:00").output

        let phrases = [
            "Warm-up", "behind the target", "Kilometre 1 in", "Cool-down", "Finish", "further", "1 earlier run",
        ]
        for phrase in phrases { #expect(output.contains(phrase)) }
    }

    @Test func journalPrintsExportsAndDraws() throws {
        func row(seconds: Double, east: Double) -> String {
            let point = Coordinate.at(east)
            return "\(Date.noon.timeIntervalSince1970 + seconds),\(point.latitude),\(point.longitude)\n"
        }
        let walk = (0...60).map { row(seconds: 3000 + 10 * Double($0), east: 13 * Double($0)) }
        let rows = [row(seconds: 0, east: 0)] + walk + [row(seconds: 7200, east: 780)]
        try folder.write("day.csv", "time,lat,lon\n" + rows.joined())

        let output = try folder.hereabouts("journal day.csv --json --geojson day.json --report day.html").json

        let entries = try #require(output["entries"]?.elements)
        #expect(entries.map { ($0["mode"] ?? $0["kind"])?.text } == ["visit", "walking", "visit"])
        let geoJSON = try JSONValue(parsing: folder.read("day.json"), file: "")
        #expect(geoJSON["features"]?.elements?.count == 3)
        #expect(try folder.read("day.html").contains("<polyline"))
        #expect(try folder.hereabouts("journal day.csv --time-zone America/New_York").output.contains("08:00 to 08:5"))
    }
}
