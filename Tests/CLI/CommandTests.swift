import Foundation
import HereaboutsText
import Testing

@Suite struct CommandTests {
    private let scratch: Scratch

    init() throws {
        scratch = try .withExample()
    }

    @Test func helpAndVersionAnswer() throws {
        #expect(try scratch.hereabouts("--version").output.wholeMatch(of: /hereabouts \d+\.\d+\.\d+\n/) != nil)
        for words in ["--help", "help simulate", "replay -h", "demo --help"] {
            let outcome = try scratch.hereabouts(words)
            #expect(outcome.status == 0 && outcome.output.contains("Examples:\n  hereabouts "))
        }
    }

    @Test func bashCompletesCommandsAndTheirFlagsAndTheManPageHasThem() throws {
        try scratch.write("completions", scratch.hereabouts("manual bash").output)
        let script = """
            source completions
            try() { COMP_WORDS=(hereabouts "$@") COMP_CWORD=$#; _hereabouts; echo "${COMPREPLY[*]}"; }
            try sim; try simulate --pl; try simulate tri
            """
        #expect(try scratch.run(URL(fileURLWithPath: "/bin/bash"), ["-c", script]).output == "simulate\n--places\n\n")
        #expect(try scratch.hereabouts("manual man").output.contains(#".B \&\-\-places FILE"#))
    }

    @Test func aZoneAndAColumnAreSpeltAlikeForEveryCommand() throws {
        try scratch.write(
            "t.csv",
            "time,latitud,longitud\n2026-05-16T14:00Z,40,-75\n2026-05-16T14:30Z,tbd,tbd\n2026-05-16T15:00Z,40,-75")
        let journal = try scratch.hereabouts("journal t.csv --time-zone america/new_york --json").json
        #expect(journal["time_zone"]?.text == "America/New_York" && journal["entries"]?.elements?.count == 1)
    }

    @Test(arguments: [
        ("", "Usage"), ("simulat", "Did you mean simulate?"),
        ("simulate trip.csv --palces x", "Did you mean --places?"),
        ("simulate trip.csv", "--places FILE is required"), ("simulate --places x", "at least one trace"),
        ("simulate a --places --json", "needs a value"), ("simulate a --places x --phone hrash", "Did you mean harsh?"),
        ("simulate a --places x --seed one", "whole number"), ("simulate a --places x --time-zone Mars", "not a zone"),
        ("simulate a --places x --kills nan", "0 to 1"), ("simulate a b --places x --record r", "one trace"),
        ("demo now", "not expected"), ("demo --seed 1 --seed 2", "twice"),
    ])
    func wrongUsageExits2(words: String, message: String) throws {
        let outcome = try scratch.hereabouts(words)
        #expect(outcome.status == 2 && outcome.output.isEmpty)
        #expect(outcome.errors.contains(message))
    }

    @Test(arguments: [
        ("none.gpx --places places.csv", "none.gpx: there is no such file"),
        ("trip.csv --places bad.csv", "bad.csv, row 2: latitude"),
        ("trip.csv --places places.csv --report trip.csv", "Choose another name"),
        ("trip.csv --places places.csv --report no/r.html", "folder"),
        ("trip.csv --places places.csv --motion motion", "it has no trip.csv"),
        (
            "trip.csv --places places.csv --settings typo.json",
            "typo.json: \"dailycap\" is not known. Did you mean daily_cap?"
        ),
    ])
    func aBadFileExits1(words: String, message: String) throws {
        try scratch.write("bad.csv", "lat,lon\n99,0")
        try scratch.write("typo.json", #"{"dailycap": 1}"#)
        try scratch.write("motion/other.csv", "")
        let outcome = try scratch.hereabouts("simulate \(words) --json")
        #expect(outcome.status == 1 && outcome.output.isEmpty)
        #expect(outcome.errors.contains(message))
    }

    @Test func simulateKeepsItsContract() throws {
        let words = "simulate ./trip.csv --places=places.csv --policy none --seed 3 --json"
        let outcome = try scratch.hereabouts(words, environment: ["TZ": "Asia/Tokyo"])
        #expect(try outcome.output == scratch.hereabouts(words, environment: ["TZ": "America/Denver"]).output)
        let run = try #require(try outcome.json["runs"]?.elements?.first)
        #expect(run["trace"]?.text == "./trip.csv" && run["time_zone_source"]?.text == "trace")
        for key in ["wakeups", "awake_seconds", "gps_seconds", "requests", "energy", "max_regions"] {
            #expect(run[key]?.text.flatMap(Double.init) != nil)
        }
        let alert = try #require(run["alerts"]?.elements?.first)
        #expect(alert["place"]?.text == "elfreths-alley" && alert["time"]?.text?.hasPrefix("2026-05-16T14:0") == true)
    }

    @Test func aTraceInUTCGetsItsZoneFromItsLongitude() throws {
        try scratch.write(
            "night.csv", "time,lat,lon\n2026-05-16T11:00Z,39.9528,-75.1425\n2026-05-16T11:01Z,39.9535,-75.1425")
        let guessed = try scratch.hereabouts("simulate night.csv --places places.csv").output
        #expect(guessed.contains("GMT-0500, guessed from the longitude") && guessed.contains("quiet hours"))
        #expect(
            try scratch.hereabouts("simulate night.csv --places places.csv --time-zone america/new_york").output
                .contains("07:00  ALERT"))
    }

    @Test func motionAndSettingsFilesTakeEffect() throws {
        try scratch.write("motion/trip.csv", "time,activities,confidence\n2026-05-16T14:00:00Z,automotive,high")
        try scratch.write("two.json", #"{"daily_cap": 2, "least_gap_seconds": null}"#)
        let counts = try ["--motion motion", "--settings two.json"].map {
            try scratch.hereabouts("simulate trip.csv --places places.csv --json \($0)").json["runs"]?.elements?.first?[
                "alerts"]?.elements?.count
        }
        #expect(counts == [0, 2])
    }

    @Test func compareListsEveryStrategy() throws {
        let output = try scratch.hereabouts("simulate trip.csv --places places.csv --compare").output
        #expect(
            output.matches(of: /\n(\w+) +\d+ +\d+ of/).map(\.1) == ["hereabouts", "here", "bubble", "polling", "gps"])
    }

    @Test func aTitleCannotCommandTheTerminal() throws {
        try scratch.write("odd.csv", "title,lat,lon\n\u{1B}[2Jgone,39.9528,-75.1425")
        let output = try scratch.hereabouts("simulate trip.csv --places odd.csv").output
        #expect(output.contains("[2Jgone") && !output.unicodeScalars.contains("\u{1B}"))
    }

    @Test func theDemoNeedsNoCheckout() throws {
        let empty = try Scratch()
        let output = try empty.hereabouts("demo").output
        #expect(
            output.contains(/ALERT +Liberty Bell/) && output.contains("Held: the reader is in a vehicle.")
                && output.contains("\nhere "))
        #expect(try empty.read("hereabouts-demo.html").hasPrefix("<!doctype html>"))
    }
}
