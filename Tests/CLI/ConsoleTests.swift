import HereaboutsText
import Testing

/// What the `hereabouts` command prints must hold no character that a terminal would take for a command.
@Suite struct ConsoleTests {
    @Test func printedJSONEscapesControlCharactersAndKeepsItsMeaning() throws {
        let scratch = try Scratch.withExample()
        // The JSON repeats the trace's name. This name has the escape character, the delete character, and a control
        // character from beyond ASCII.
        let traceName = "trip\u{1B}\u{7F}\u{9B}.csv"
        try scratch.write(traceName, scratch.read("trip.csv"))

        let output = try scratch.hereabouts("simulate \(traceName) --places places.csv --json").output

        #expect(output.contains(#""trace":"trip\u001b\u007f\u009b.csv""#))
        let runs = try JSONValue(parsing: output, file: "output")["runs"]?.elements
        #expect(runs?.first?["trace"] == .string(traceName))
    }
}
