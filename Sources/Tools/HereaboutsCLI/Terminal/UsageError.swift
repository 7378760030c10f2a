/// The command line was wrong, as opposed to a file or the machine. The program prints it, and points to `--help`.
struct UsageError: Error, CustomStringConvertible {
    /// One or more whole sentences.
    let description: String
    /// The command whose help to point to, which ``CommandLineTool`` fills in. Nil points to the general help.
    var command: String?

    init(_ description: String) {
        self.description = description
    }
}
