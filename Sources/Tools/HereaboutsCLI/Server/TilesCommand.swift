import HereaboutsService
import HereaboutsSite
import HereaboutsTiles

/// `hereabouts tiles`: writes the published stories as static files, so that phones can fetch them with no server
/// running. A tile is a square of the map, with the stories that have a place in it.
struct TilesCommand: Command {
    static let help = Help(
        name: "tiles",
        synopsis: "FOLDER [OPTIONS]",
        summary: "Write the public tiles as files, for any file host",
        details: """
            The files have the paths and bytes that the server gives them. Run it again after each edit, and when a
            scheduled story starts. It removes tiles that are now empty, and touches no other file.
            """,
        options: DatabaseLocation.options,
        examples: ["hereabouts tiles public"])

    private let location: DatabaseLocation
    private let outputFolder: String

    init(_ arguments: Arguments) throws(UsageError) {
        location = try DatabaseLocation(arguments)
        outputFolder = try arguments.onlyOperand(or: "tiles needs a folder to write.")
    }

    func run() throws {
        let site = try Site(database: location.open(creating: false))
        // The snapshot holds the tiles of all the stories that are public now.
        let tileCount = try site.tiles.snapshot.writeFiles(to: outputFolder)
        try Console.print("\(outputFolder) has \(site.placeCount.counting("place")) in \(tileCount.counting("tile")).")
    }
}
