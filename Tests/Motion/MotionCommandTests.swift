import Foundation
import HereaboutsFormats
import HereaboutsModel
import HereaboutsMotion
import HereaboutsText
import Testing

@Suite struct MotionCommandTests {
    private let folder: Scratch
    private let body = Body(rate: 25).rest(10).walk(20)

    init() throws {
        folder = try Scratch()
    }

    private func read(_ text: String) throws -> (samples: [AccelerometerSample], warnings: [InputError]) {
        try folder.write("a.csv", text)
        var samples: [AccelerometerSample] = []
        let file = try SensorFile(path: folder["a.csv"].path) { samples.append($0) }
        return (samples, file.warnings)
    }

    @Test func everyUnitAndLayoutReadsAlike() throws {
        let epoch = Date.noon.timeIntervalSince1970
        let texts = [
            body.csv(), body.csv(header: ""),
            "My walk\n\n" + body.csv(header: "TIME,Acc X,Acc Y,Acc Z").replacingOccurrences(of: "\n", with: "\r\n"),
            body.csv(
                header: #""Time (s)","Acceleration x (m/s^2)","Acceleration y (m/s^2)","Acceleration z (m/s^2)""#,
                unit: 9.80665
            ) { String(format: "%.6E", $0) },
            body.csv().replacingOccurrences(of: ",", with: ";").replacingOccurrences(of: ".", with: ","),
            body.csv(header: "time,seconds_elapsed,x,y,z", unit: 9.80665) {
                String(format: "%.0f,%.4f", (epoch + $0) * 1e9, $0)
            },
            body.csv(header: "timestamp,ax,ay,az") { String(format: "%.0f", (epoch + $0) * 1000) },
            body.csv { String(format: "%.0f", $0 * 1000) }, body.csv { String(format: "%.0f", $0 * 1e9) },
            body.csv { String(format: "2026-05-16T12:00:%06.3fZ", $0) },
        ]
        for text in texts {
            let (samples, warnings) = try read(text)
            let isAlike = zip(samples, body.samples).allSatisfy { found, made in
                let error = found.acceleration - made.acceleration
                return abs(found.time.since(samples[0].time) - made.time.since(.noon)) < 0.002
                    && (error * error).sum() < 1e-7
            }
            #expect(isAlike && samples.count == body.samples.count && warnings.isEmpty, "\(text.prefix(90))")
        }
    }

    @Test func aFileThatCannotBeUsedIsRefusedWithItsCause() throws {
        let still = (0..<200).map { "\(Double($0) / 50),0.01,-0.02,0.01\n" }.joined()
        expectError("a.csv", "no gravity") { try read("t,x,y,z\n" + still) }
        expectError("too slow", "5") { try read(Body(rate: 5).walk(60).csv()) }
        expectError("columns", "t,x,y") { try read("t,x,y\n1,2,3\n") }
        expectError("empty") { try read("") }
        expectError("no samples") { try read("t,x,y,z\n") }
        #expect(try read(body.csv() + "31,oops,0,1\n").warnings.map(\.row) == [body.samples.count + 2])
    }

    @Test func aClockThatJumpsLosesNothingButTheOddRow() throws {
        let rows = body.csv().split(separator: "\n").map { $0 + "\n" }
        let reset = try read((rows + rows.dropFirst()).joined())
        #expect(reset.samples.count == 2 * body.samples.count && reset.warnings.map(\.row) == [rows.count + 1])
        let spike = try read((rows[..<100] + ["9999,0,0,1\n"] + rows[100...]).joined())
        #expect(spike.samples.count == body.samples.count && spike.warnings.map(\.row) == [101])
        #expect(try read(body.csv { String(format: "%.0f", 1e9 + $0 * 1000) }).samples.count == body.samples.count)
        expectError("too slow") { try read(Body(rate: 0.2).walk(600).csv(header: "time (s),x,y,z")) }
    }

    @Test func motionFollowsTheContract() throws {
        try folder.write("a.csv", body.gap(10).run(20).csv())
        let json = try folder.hereabouts("motion a.csv --json").json["recordings"]?.elements?.first
        let segments = json?["segments"]?.elements ?? []
        #expect(
            segments.map { $0["activity"]?.text }.filter { $0 != "moving" } == [
                "stationary", "walking", "unknown", "running",
            ])
        #expect(
            segments.first?["start"]?.text == "0"
                && zip(segments, segments.dropFirst()).allSatisfy { $0["end"] == $1["start"] })
        #expect((88...96).contains(Int(json?["steps"]?.text ?? "") ?? 0) && json?["file"]?.text == "a.csv")
        #expect(try folder.hereabouts("motion missing.csv").status == 1 && folder.hereabouts("motion").status == 2)
    }

    @Test func workoutTellsARunAgainstEarlierOnes() throws {
        try folder.write("today.csv", Body(rate: 15).walk(40).run(400).walk(50).csv())
        try folder.write("monday.csv", Body(rate: 15).run(200).csv())
        let output = try folder.hereabouts("workout today.csv monday.csv --target 4:00").output
        #expect(
            ["Warm-up", "behind the target", "Kilometre 1 in", "Cool-down", "Finish", "further", "1 earlier run"]
                .allSatisfy(output.contains), "\(output)")
    }

    @Test func journalPrintsExportsAndDraws() throws {
        let walk: [(Double, Double)] = (0...60).map { (step: Int) in (3000 + 10 * Double(step), 13 * Double(step)) }
        let rows = ([(0, 0)] + walk + [(7200, 780)]).map { (seconds: Double, east: Double) in
            "\(Date.noon.timeIntervalSince1970 + seconds),\(Coordinate.at(east).latitude),\(Coordinate.at(east).longitude)\n"
        }
        try folder.write("day.csv", "time,lat,lon\n" + rows.joined())
        let entries =
            try folder.hereabouts("journal day.csv --json --geojson day.json --report day.html").json["entries"]?
            .elements ?? []
        #expect(entries.map { ($0["mode"] ?? $0["kind"])?.text } == ["visit", "walking", "visit"])
        #expect(
            try JSONValue(parsing: folder.read("day.json"), file: "")["features"]?.elements?.count == 3
                && folder.read("day.html").contains("<polyline"))
        #expect(try folder.hereabouts("journal day.csv --time-zone America/New_York").output.contains("08:00 to 08:5"))
    }
}
