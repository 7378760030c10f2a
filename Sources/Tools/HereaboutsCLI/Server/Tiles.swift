import HereaboutsService
import HereaboutsSite
import HereaboutsTiles

struct Tiles: Command {
    static let help = Help(
        name: "tiles", synopsis: "FOLDER [OPTIONS]", summary: "Write the public tiles as files, for any file host",
        details: """
            The files have the paths and bytes that the server gives them. Run it again after each edit, and when a
            scheduled story starts. It removes tiles that are now empty, and touches no other file.
            """,
        options: Storage.options, examples: ["hereabouts tiles public"])

    private let storage: Storage
    private let path: String

    init(_ arguments: Arguments) throws(UsageError) {
        (storage, path) = (try Storage(arguments), try arguments.onlyOperand(or: "tiles needs a folder to write."))
    }

    func run() throws {
        let site = try Site(database: storage.open(creating: false))
        try Console.print(
            "\(path) has \(site.placeCount.counting("place")) in \(try site.tiles.snapshot.writeFiles(to: path).counting("tile"))."
        )
    }
}
