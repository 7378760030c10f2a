/// The scripts that `hereabouts manual` prints, with which a shell completes the names of commands and their flags.
///
/// Each property is the lines of one shell's script. Any other word is completed as the name of a file.
struct ShellCompletions {
    /// The description of each command: its name, its summary and its options.
    let commands: [Help]

    var bash: [String] {
        var lines = [
            "_hereabouts() {",
            #"  local words word="${COMP_WORDS[COMP_CWORD]}""#,
            // This matches the command's name and the word being typed, joined by a colon, such as `simulate:--re`.
            #"  case "${COMP_WORDS[1]}:$word" in"#,
        ]
        // A word that starts with a hyphen is completed from its command's flags.
        for command in commands {
            let flags = command.options.map(\.flag) + ["--help"]
            lines.append("    \(command.name):-*) words='\(flags.joined(separator: " "))' ;;")
        }
        let commandNames = commands.map(\.name).joined(separator: " ")
        lines += [
            "  esac",
            // The first word after `hereabouts` is completed from the commands' names.
            #"  if [ "$COMP_CWORD" = 1 ]; then words='\#(commandNames)'; fi"#,
            #"  COMPREPLY=($(compgen -W "$words" -- "$word"))"#,
            "}",
            // `-o default` falls back on the names of files when no word matches.
            "complete -o default -F _hereabouts hereabouts",
        ]
        return lines
    }

    var zsh: [String] {
        let describedNames = commands.map { Self.shellQuoted("\($0.name):\($0.summary)") }
        var lines = [
            "#compdef hereabouts",
            "local -a names=(\(describedNames.joined(separator: " ")))",
            // zsh counts words from 1, so word 2 is the command's name.
            "if (( CURRENT == 2 )); then _describe command names; return; fi",
            // Drops the word `hereabouts`, so that `_arguments` sees the command as if it were the program.
            "shift words; (( CURRENT-- ))",
            "case $words[1] in",
        ]
        for command in commands {
            let specifications = command.options.map(Self.zshSpecification).joined(separator: " ")
            // `*:file:_files` completes every argument that is not a flag as the name of a file.
            lines.append("  \(command.name)) _arguments \(specifications) '*:file:_files' ;;")
        }
        lines.append("esac")
        return lines
    }

    var fish: [String] {
        var lines: [String] = []
        for command in commands {
            let summary = Self.shellQuoted(command.summary)
            // While no command has been typed (`-n`), offer this name (`-a`) with its summary (`-d`), and no files
            // (`-f`).
            lines.append("complete -c hereabouts -n __fish_use_subcommand -f -a \(command.name) -d \(summary)")
            lines += command.options.map { Self.fishCompletion(of: $0, in: command) }
        }
        return lines
    }

    /// An option as zsh's `_arguments` takes it, such as `'--report[Write a report.]:value:_files'`.
    private static func zshSpecification(of option: Option) -> String {
        // A bracket would end the description early.
        let description = option.summary.filter { !"[]\n".contains($0) }
        let value = option.takesValue ? ":value:_files" : ""
        return shellQuoted("\(option.flag)[\(description)]\(value)")
    }

    /// Offers a long flag (`-l`) once its command has been typed (`-n`). `-r` says that the flag requires a value.
    private static func fishCompletion(of option: Option, in command: Help) -> String {
        let condition = "'__fish_seen_subcommand_from \(command.name)'"
        let name = option.flag.trimmingPrefix("--")
        let requiresValue = option.takesValue ? " -r" : ""
        return "complete -c hereabouts -n \(condition) -l \(name)\(requiresValue) -d \(shellQuoted(option.summary))"
    }

    /// Text in single quotes. A quote inside it closes them, is escaped, and opens them again.
    private static func shellQuoted(_ text: String) -> String {
        "'" + text.replacing("'", with: #"'\''"#) + "'"
    }
}
