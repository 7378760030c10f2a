import HereaboutsPages
import HereaboutsService
import HereaboutsSite
import HereaboutsText
import HereaboutsTiles

/// `hereabouts tiles`: writes the published stories and the public site as static files, so that phones and browsers can
/// fetch them with no server running. A tile is a square of the map, with the stories that have a place in it.
struct TilesCommand: Command {
    private static let photosOption = Option(
        "--photos", summary: "Download the photos that are on other hosts. Without it, the site leaves them out.")
    private static let siteOption = Option(
        "--site", summary: "Write the public site even if the folder has other files. None of them is replaced.")

    static let help = Help(
        name: "tiles",
        synopsis: "FOLDER [OPTIONS]",
        summary: "Write the public site and tiles as files, for any file host",
        details: """
            The files have the paths that the server gives them. Run it again after each edit, and when a scheduled
            story starts or ends. It removes what is no longer public, and touches no file that it did not write.
            """,
        options: [photosOption, siteOption] + DatabaseLocation.options,
        examples: ["hereabouts tiles public", "hereabouts tiles public --photos"])

    private let location: DatabaseLocation
    private let outputFolder: String
    private let fetchesPhotos: Bool
    private let sharesFolder: Bool

    init(_ arguments: Arguments) throws(UsageError) {
        location = try DatabaseLocation(arguments)
        outputFolder = try arguments.onlyOperand(or: "tiles needs a folder to write.")
        fetchesPhotos = arguments.has(Self.photosOption)
        sharesFolder = arguments.has(Self.siteOption)
    }

    func run() throws {
        let site = try Site(database: location.open(creating: false))
        // The snapshot holds the tiles of all the stories that are public now.
        let tileCount = try site.tiles.snapshot.writeFiles(to: outputFolder)
        try Console.print("\(outputFolder) has \(site.placeCount.counting("place")) in \(tileCount.counting("tile")).")
        let report = try StaticSite.write(
            site, to: outputFolder, fetchesPhotos: fetchesPhotos, sharesFolder: sharesFolder)
        try Console.print(lines: lines(about: report))
    }

    private func lines(about report: StaticSite.Report?) -> [String] {
        guard let report else {
            return ["The public site was not written, since the folder has other files. --site writes it beside them."]
        }
        var lines = ["The public site starts at index.html, and has \(report.storyCount.counting("story page"))."]
        if !report.hasAddress {
            lines.append(
                "It has no feed, sitemap or previews for links. For those, set the public address in Settings.")
        }
        if report.missingPhotoCount > 0 {
            let cause = fetchesPhotos ? "that could not be downloaded" : "on other hosts, which --photos downloads"
            lines.append("Left out: \(report.missingPhotoCount.counting("photo")) \(cause).")
        }
        lines += report.clashingPaths.map { "\($0) was not written, since another file has its name." }
        return lines
            + report.storiesWithoutPages.map { "\($0.quoted) has no page, since its id is too long for a folder." }
    }
}
