/// The man page that `hereabouts manual man` prints, in the roff markup that man(7) describes.
struct ManPage {
    let commands: [Help]

    var lines: [String] {
        var lines = [
            // `.TH` gives the page's title, its section of the manual, its date (left empty) and its source.
            #".TH HEREABOUTS 1 "" "Hereabouts \#(CommandLineTool.version)""#,
            ".nh",  // No hyphenation
            ".ad l",  // Aligned to the left
            // `.SH` starts a section, and `.B` sets a line in bold.
            ".SH NAME",
            #"hereabouts \- tell people about a story at the place it concerns"#,
            ".SH SYNOPSIS",
            ".B hereabouts",
            "COMMAND [OPTIONS]",
            ".SH COMMANDS",
        ]
        lines += commands.flatMap(Self.subsection)
        lines += [".SH EXIT STATUS", "0 when done, 1 when it failed, and 2 on wrong usage."]
        return lines
    }

    private static func subsection(for command: Help) -> [String] {
        var lines = [
            // `.SS` starts a subsection.
            ".SS " + escaped("\(command.name) \(command.synopsis)"),
            escaped("\(command.summary). \(command.details)"),
        ]
        for option in command.options {
            // `.TP` starts an indented paragraph, whose first line (the flag, in bold) is its label.
            lines += [".TP", ".B " + escaped(option.usage), escaped(option.summary)]
        }
        // `.PP` starts a new paragraph, and the lines from `.EX` to `.EE` are set as examples.
        lines += [".PP", ".EX"]
        lines += command.examples.map(escaped)
        lines.append(".EE")
        return lines
    }

    /// Makes text into one line that roff prints as it is, so that hyphens and quotes can be copied into a shell.
    private static func escaped(_ text: String) -> String {
        // In roff, `\e` is a backslash, `\-` a plain hyphen and `\(aq` a straight apostrophe.
        let line =
            text
            .replacing("\\", with: #"\e"#)
            .replacing("-", with: #"\-"#)
            .replacing("'", with: #"\(aq"#)
            .replacing("\n", with: " ")
        // `\&` prints nothing, and keeps a leading full stop from being read as markup.
        return #"\&"# + line
    }
}
