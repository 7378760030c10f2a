import Foundation
import HereaboutsModel
import HereaboutsText

/// The `hereabouts` program. It finds the ``Command`` that its first argument names, and runs it.
///
/// It exits with 0 when done, 1 when the command failed, and 2 on wrong usage. Results go to standard output through
/// `Console.print`, and errors to standard error through `Console.note`.
@main
enum CommandLineTool {
    static let version = Release.version

    private static let failureStatus: Int32 = 1
    private static let wrongUsageStatus: Int32 = 2

    /// Every command, in the order in which help lists them. A new command is added to one of these two lists.
    static var commands: [any Command.Type] { deviceCommands + serverCommands }

    /// The commands that need none of the server's code, and so are in every build.
    private static var deviceCommands: [any Command.Type] {
        [
            Demo.self, Simulate.self, Calibrate.self, Replay.self, Walk.self, MotionCommand.self, JournalCommand.self,
            WorkoutCommand.self, Guess.self, Manual.self,
        ]
    }

    /// Empty in a build that leaves the server out, as a Mac's does by default.
    private static var serverCommands: [any Command.Type] {
        #if SERVER
            [
                Serve.self, Import.self, Undo.self, Export.self, Backup.self, RestoreCommand.self, Move.self,
                MapCommand.self, Geocode.self, Locate.self, TilesCommand.self, KeysCommand.self, AccountsCommand.self,
                TestPush.self, TrackersCommand.self,
            ]
        #else
            []
        #endif
    }

    static func main() {
        // This signal kills a program that writes past the system's limit on a file's size. With it ignored, the write
        // fails with an error, as on a full disk.
        signal(SIGXFSZ, SIG_IGN)
        do {
            try run(Array(CommandLine.arguments.dropFirst()))
        } catch let error as UsageError {
            let helpWords = ["hereabouts", error.command, "--help"].compactMap { $0 }
            Console.note("hereabouts: \(error)")
            Console.note("See \(helpWords.joined(separator: " ")).")
            exit(wrongUsageStatus)
        } catch {
            Console.note("hereabouts: \(error)")
            exit(failureStatus)
        }
    }

    private static func run(_ words: [String]) throws {
        let laterWords = Array(words.dropFirst())
        switch words.first {
        case nil:
            for line in overview {
                Console.note(line)
            }
            exit(wrongUsageStatus)
        case "--version", "-V", "version":
            try Console.print("hereabouts \(version)")
        case "--help", "-h", "help":
            try printHelp(forCommand: laterWords.first)
        case let name?:
            try runCommand(named: name, with: laterWords)
        }
    }

    private static func runCommand(named name: String, with words: [String]) throws {
        // After `--`, every word is an operand, even one that looks like a flag.
        let possibleFlags = words.prefix { $0 != "--" }
        if possibleFlags.contains("--help") || possibleFlags.contains("-h") {
            try printHelp(forCommand: name)
            return
        }

        let commandType = try findCommand(named: name)
        do {
            let arguments = try Arguments(words, for: commandType.help)
            try commandType.init(arguments).run()
        } catch var error as UsageError {
            error.command = name
            throw error
        }
    }

    private static func findCommand(named name: String) throws(UsageError) -> any Command.Type {
        if let command = commands.first(where: { $0.help.name == name }) {
            return command
        }
        let candidates = name.hasPrefix("-") ? ["--help", "--version"] : commands.map { $0.help.name }
        throw UsageError("\(name.quoted) is not a command. \(name.suggestion(among: candidates))")
    }

    /// Nil prints the overview of all commands.
    private static func printHelp(forCommand name: String?) throws {
        if let name {
            try Console.print(lines: findCommand(named: name).help.lines)
        } else {
            try Console.print(lines: overview)
        }
    }

    private static var overview: [String] {
        let helps = commands.map { $0.help }
        var lines = ["Hereabouts tells people about a story at the place it concerns, at a good moment."]
        lines += ["", "Usage: hereabouts COMMAND [OPTIONS]"]
        lines += ["", "Commands:"]
        lines += Help.definitionList(helps.map { (term: $0.name, meaning: $0.summary) })
        lines += ["", "Examples:"]
        // Every command's help must have at least one example.
        lines += helps.map { "  " + $0.examples[0] }
        lines += ["", "Run hereabouts COMMAND --help for its options, and hereabouts --version for the release."]
        return lines
    }
}
