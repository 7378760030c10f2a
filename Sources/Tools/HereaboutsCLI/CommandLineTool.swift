import Foundation
import HereaboutsModel
import HereaboutsText

/// The `hereabouts` command. It exits 0 when done, 1 when it failed, and 2 on wrong usage.
@main
enum CommandLineTool {
    static let version = Release.version

    static var commands: [any Command.Type] {
        let own: [any Command.Type] = [
            Demo.self, Simulate.self, Replay.self, Walk.self, Motion.self, JournalCommand.self, WorkoutCommand.self,
            Guess.self, Manual.self,
        ]
        #if SERVER
            return own + [
                Serve.self, Import.self, Undo.self, Export.self, Backup.self, RestoreCommand.self, Move.self,
                Tiles.self, Keys.self,
                Accounts.self,
                TestPush.self, Trackers.self,
            ]
        #else
            return own
        #endif
    }

    static func main() {
        // A limit on file size then gives an error, as a full disk does, instead of a kill.
        signal(SIGXFSZ, SIG_IGN)
        do {
            try run(Array(CommandLine.arguments.dropFirst()))
        } catch {
            Console.note("hereabouts: \(error)")
            guard let usage = error as? UsageError else { exit(1) }
            Console.note("See hereabouts \(usage.command.map { $0 + " " } ?? "")--help.")
            exit(2)
        }
    }

    private static func run(_ words: [String]) throws {
        let rest = Array(words.dropFirst())
        switch words.first {
        case nil:
            help.forEach(Console.note)
            exit(2)
        case "--version", "-V", "version": try Console.print("hereabouts \(version)")
        case "--help", "-h", "help": try Console.print(lines: rest.first.map { try command($0).help.lines } ?? help)
        case let name?:
            let command = try command(name)
            guard !rest.prefix(while: { $0 != "--" }).contains(where: { $0 == "--help" || $0 == "-h" }) else {
                return try Console.print(lines: command.help.lines)
            }
            do {
                try command.init(Arguments(rest, for: command.help)).run()
            } catch var error as UsageError {
                error.command = name
                throw error
            }
        }
    }

    private static func command(_ name: String) throws(UsageError) -> any Command.Type {
        if let command = commands.first(where: { $0.help.name == name }) { return command }
        let known = name.hasPrefix("-") ? ["--help", "--version"] : commands.map { $0.help.name }
        throw UsageError("\(name.quoted) is not a command. \(name.suggestion(among: known))")
    }

    private static var help: [String] {
        [
            "Hereabouts tells people about a story at the place it concerns, at a good moment.", "",
            "Usage: hereabouts COMMAND [OPTIONS]", "", "Commands:",
        ] + Help.list(commands.map { ($0.help.name, $0.help.summary) }) + ["", "Examples:"]
            + commands.map { "  " + $0.help.examples[0] }
            + ["", "Run hereabouts COMMAND --help for its options, and hereabouts --version for the release."]
    }
}
