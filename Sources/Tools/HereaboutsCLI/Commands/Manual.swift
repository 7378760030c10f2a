/// `hereabouts manual`: prints the man page, or a shell's completion script.
///
/// The page and the scripts are made from each command's ``Help``, so they always list the same options as `--help`.
struct Manual: Command {
    private enum Format: String {
        case man, bash, zsh, fish
    }

    static let help = Help(
        name: "manual",
        synopsis: "man | bash | zsh | fish",
        summary: "Print the man page, or completions for a shell",
        details: "make install and the Debian package put all four in place.",
        options: [],
        examples: ["hereabouts manual man | man -l -", "source <(hereabouts manual bash)"])

    private let format: Format

    init(_ arguments: Arguments) throws(UsageError) {
        let usageMessage = "Say manual man, bash, zsh or fish."
        let name = try arguments.onlyOperand(or: usageMessage)
        guard let format = Format(rawValue: name) else { throw UsageError(usageMessage) }
        self.format = format
    }

    func run() throws {
        let commands = CommandLineTool.commands.map { $0.help }
        let lines =
            switch format {
            case .man: ManPage(commands: commands).lines
            case .bash: ShellCompletions(commands: commands).bash
            case .zsh: ShellCompletions(commands: commands).zsh
            case .fish: ShellCompletions(commands: commands).fish
            }
        try Console.print(lines: lines)
    }
}
