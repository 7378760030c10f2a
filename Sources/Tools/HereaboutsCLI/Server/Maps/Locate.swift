import Foundation
import HereaboutsGazetteer
import HereaboutsImport
import HereaboutsIngest
import HereaboutsMaps
import HereaboutsModel
import HereaboutsStore
import HereaboutsTransfer

/// `hereabouts locate`: finds the places that posts are about, from their own words.
struct Locate: Command {
    /// The words of one row of the input.
    private struct Post: Sendable {
        let row: Int
        var title = ""
        var text = ""
    }

    static let help = Help(
        name: "locate",
        synopsis: "FILE|URL [OPTIONS]",
        summary: "Find the places that posts are about, on the local map",
        details: """
            It reads anything that import does, and prints the likeliest places for every post or row, each with the \
            sentence that names it. Nothing is stored. To put the posts on the map, import them and open Review.
            """,
        options: [.json, Import.wordPressOption] + RowInput.options + DatabaseLocation.options,
        examples: ["hereabouts locate wordpress-export.xml", "hereabouts locate https://example.org/feed --json"])

    private let input: RowInput
    private let location: DatabaseLocation
    private let printsJSON: Bool

    init(_ arguments: Arguments) throws(UsageError) {
        input = try RowInput(arguments, messageIfMissing: "locate needs a file of posts.")
        location = try DatabaseLocation(arguments)
        printsJSON = arguments.has(.json)
    }

    func run() throws {
        let posts = try PreparedExportImport.isExport(input.pathOrURL) ? readExport() : readPosts()
        let rows = try location.withLocalMap { map, database in
            let locator = PostLocator(
                gazetteer: try map.gazetteer(), learnedNames: try database.read { try $0.learnedNames.all() },
                boilerplate: Boilerplate(texts: posts.map(\.text)))
            return try Progress("Locating").concurrentlyAnswer(count: posts.count) { index in
                let post = posts[index]
                let suggestions = try locator.locate(title: post.title, text: post.text)
                let places = suggestions.map { RowPlaces.Found(match: $0.match, quote: $0.quote) }
                return RowPlaces(row: post.row, label: post.title, places: places)
            }
        }
        try rows.print(asJSON: printsJSON)
    }

    /// A faulty row is given no words, since its cells may be in the wrong columns.
    private func readPosts() throws -> [Post] {
        let source = try input.read(forSiteAt: location)
        return Array(source.records.rows.indices).concurrentMap { index in
            let row = source.line(at: index)
            guard source.fault(at: index) == nil else { return Post(row: row) }
            return Post(row: row, title: source.title(at: index), text: source.fullText(at: index))
        }
    }

    /// The stories in what `hereabouts export` wrote, counted from 1. They are read by trying them on an empty site.
    private func readExport() throws -> [Post] {
        var posts: [Post] = []
        let export = PreparedExportImport(path: input.pathOrURL, scope: .storiesOnly(isPublishing: false)) { story in
            posts.append(Post(row: posts.count + 1, title: story.title, text: story.blurb))
        }
        try FileManager.default.withScratchFolder(prefix: "hereabouts") { folder in
            _ = try export.dryRun(on: Database(folder: folder))
        }
        return posts
    }
}
