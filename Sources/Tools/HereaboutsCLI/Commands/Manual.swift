import HereaboutsText

/// The man page and the completions come from each command's help, so they cannot fall behind it.
struct Manual: Command {
    private enum Form: String {
        case man, bash, zsh, fish
    }

    static let help = Help(
        name: "manual", synopsis: "man | bash | zsh | fish", summary: "Print the man page, or completions for a shell",
        details: "make install and the Debian package put all four in place.", options: [],
        examples: ["hereabouts manual man | man -l -", "source <(hereabouts manual bash)"])

    private let form: Form
    private let helps = CommandLineTool.commands.map { $0.help }

    init(_ arguments: Arguments) throws(UsageError) {
        let usage = "Say manual man, bash, zsh or fish."
        guard let form = Form(rawValue: try arguments.onlyOperand(or: usage)) else { throw UsageError(usage) }
        self.form = form
    }

    func run() throws {
        let lines =
            switch form {
            case .man: man
            case .bash: bash
            case .zsh: zsh
            case .fish: fish
            }
        try Console.print(lines: lines)
    }

    private var man: [String] {
        let text = { (text: String) in
            #"\&"#
                + text.replacing("\\", with: #"\e"#).replacing("-", with: #"\-"#).replacing("'", with: #"\(aq"#)
                .replacing("\n", with: " ")
        }
        let commands = helps.flatMap { help in
            [".SS " + text("\(help.name) \(help.synopsis)"), text("\(help.summary). \(help.details)")]
                + help.options.flatMap { [".TP", ".B " + text($0.term), text($0.summary)] }
                + [".PP", ".EX"] + help.examples.map(text) + [".EE"]
        }
        return [
            ".TH HEREABOUTS 1 \"\" \"Hereabouts \(CommandLineTool.version)\"", ".nh", ".ad l", ".SH NAME",
            #"hereabouts \- tell people about a story at the place it concerns"#, ".SH SYNOPSIS", ".B hereabouts",
            "COMMAND [OPTIONS]",
            ".SH COMMANDS",
        ] + commands + [".SH EXIT STATUS", "0 when done, 1 when it failed, and 2 on wrong usage."]
    }

    private var bash: [String] {
        let flags = helps.map {
            "    \($0.name):-*) words='\(($0.options.map(\.flag) + ["--help"]).joined(separator: " "))' ;;"
        }
        return [
            "_hereabouts() {", #"  local words word="${COMP_WORDS[COMP_CWORD]}""#,
            #"  case "${COMP_WORDS[1]}:$word" in"#,
        ] + flags + [
            "  esac", #"  if [ "$COMP_CWORD" = 1 ]; then words='\#(helps.map(\.name).joined(separator: " "))'; fi"#,
            #"  COMPREPLY=($(compgen -W "$words" -- "$word"))"#, "}", "complete -o default -F _hereabouts hereabouts",
        ]
    }

    private var zsh: [String] {
        let cases = helps.map { help in
            let options = help.options.map {
                Self.quoted(
                    "\($0.flag)[\($0.summary.filter { !"[]\n".contains($0) })]\($0.value == nil ? "" : ":value:_files")"
                )
            }
            return "  \(help.name)) _arguments \(options.joined(separator: " ")) '*:file:_files' ;;"
        }
        return [
            "#compdef hereabouts",
            "local -a names=(\(helps.map { Self.quoted("\($0.name):\($0.summary)") }.joined(separator: " ")))",
            "if (( CURRENT == 2 )); then _describe command names; return; fi", "shift words; (( CURRENT-- ))",
            "case $words[1] in",
        ] + cases + ["esac"]
    }

    private var fish: [String] {
        helps.flatMap { help in
            ["complete -c hereabouts -n __fish_use_subcommand -f -a \(help.name) -d \(Self.quoted(help.summary))"]
                + help.options.map {
                    "complete -c hereabouts -n '__fish_seen_subcommand_from \(help.name)' -l \($0.flag.dropFirst(2))"
                        + "\($0.value == nil ? "" : " -r") -d \(Self.quoted($0.summary))"
                }
        }
    }

    private static func quoted(_ text: String) -> String { "'\(text.replacing("'", with: #"'\''"#))'" }
}
