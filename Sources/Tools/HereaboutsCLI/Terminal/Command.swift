/// One of the subcommands of the program `hereabouts`, such as `simulate`. ``CommandLineTool`` lists them all, and runs
/// one.
protocol Command {
    /// The command's name, options and documentation.
    static var help: Help { get }

    /// Checks the arguments. It reads no files, so that wrong usage is reported at once.
    init(_ arguments: Arguments) throws(UsageError)

    /// Does the work. An error that it throws is printed for the user, and the program then exits with a failure.
    func run() throws
}
