import Foundation
import HereaboutsGazetteer
import HereaboutsGeo
import HereaboutsModel
import HereaboutsOSM
import HereaboutsTesting

/// Measures the import of a map against `osmium cat`, which only reads the extract and writes it again. Then it
/// measures how long an archive of posts takes to locate on that map. `make bench` runs it.
enum MapTrial {
    /// The first argument of this program when it is started again to make one map.
    static let importCommand = "import-map"

    private static let smallNodeCount = 2_000_000
    private static let largeNodeCount = 20_000_000
    private static let postCount = 3000
    /// Each import is timed this often, and the quickest counts, since a busy machine only ever adds time.
    private static let runCount = 3
    /// A suggestion that is this near to a post's address has found it.
    private static let mostMetersOff = 50.0
    private static let extractName = "region.osm.pbf"
    private static let mapName = "region.map"

    private struct Import {
        let towns: [InventedRegion.Town]
        let osmiumSeconds: Double
        let seconds: Double
        let peakMegabytes: Double

        var timesOsmium: Double { seconds / osmiumSeconds }
    }

    static func figures() throws -> [Figure] {
        let workspace = try Workspace()
        let small = try measureImport(nodeCount: smallNodeCount, in: workspace)
        let large = try measureImport(nodeCount: largeNodeCount, in: workspace)
        let map = try LocalMap(path: workspace.path(of: mapName))
        return [
            Figure("2 million nodes, s", small.seconds, decimalPlaces: 1),
            Figure("2 million nodes, times osmium cat", small.timesOsmium, decimalPlaces: 1, target: .atMost(10)),
            Figure("2 million nodes, peak MB", small.peakMegabytes),
            Figure("20 million nodes, s", large.seconds, decimalPlaces: 1),
            Figure("20 million nodes, times osmium cat", large.timesOsmium, decimalPlaces: 1, target: .atMost(10)),
            Figure("20 million nodes, peak MB", large.peakMegabytes, target: .atMost(2000)),
            // As for the import of rows, the target for ten times the work leaves a fifth for the machine's noise.
            Figure("Times as long", large.seconds / small.seconds, decimalPlaces: 1, target: .atMost(12)),
            Figure(
                "Times the memory", large.peakMegabytes / small.peakMegabytes, decimalPlaces: 1, target: .atMost(10)),
        ] + (try locatingFigures(on: map, after: large))
    }

    /// Makes a map, and prints the most memory that this process has had.
    static func importMap(from extractPath: String, to mapPath: String) throws {
        try MapBuilder.build(fromExtract: extractPath, named: extractName, to: mapPath)
        print("peak", try peakMegabytes(ofProcess: getpid()))
    }

    private static func measureImport(nodeCount: Int, in workspace: Workspace) throws -> Import {
        note("importing a map of \(nodeCount) nodes")
        let towns = try writeRegion(nodeCount: nodeCount, to: workspace.path(of: extractName))
        let osmiumSeconds = try leastSecondsTaken {
            try workspace.run(["osmium", "cat", extractName, "--overwrite", "--output", "copy.osm.pbf"])
        }
        // The import has a process of its own, so that the memory is its own.
        guard let program = Bundle.main.executablePath else { throw BenchError("this program's path is unknown") }
        var output = ""
        let seconds = try leastSecondsTaken {
            output = try workspace.run([program, importCommand, extractName, mapName])
        }
        return Import(
            towns: towns, osmiumSeconds: osmiumSeconds, seconds: seconds,
            peakMegabytes: try output.number(after: "peak"))
    }

    private static func leastSecondsTaken(by work: () throws -> Void) throws -> Double {
        try (0..<runCount).map { _ in try secondsTaken(by: work) }.min() ?? 0
    }

    private static func writeRegion(nodeCount: Int, to path: String) throws -> [InventedRegion.Town] {
        let region = InventedRegion(nodeCount: nodeCount)
        try region.extract.write(to: path)
        return region.towns
    }

    private static func locatingFigures(on map: LocalMap, after mapImport: Import) throws -> [Figure] {
        note("locating \(postCount) posts")
        var dice = Dice(seed: 2)
        let posts = (0..<postCount).map {
            InventedPost(about: mapImport.towns[$0 % mapImport.towns.count], dice: &dice)
        }

        let start = ContinuousClock.now
        let gazetteer = try Gazetteer(map: map)
        let indexingSeconds = start.duration(to: .now).seconds
        let locator = PostLocator(gazetteer: gazetteer, boilerplate: Boilerplate(texts: posts.map(\.text)))
        // This uses every core, as `hereabouts locate` and the import do.
        let results = posts.concurrentMap { post in Result { try locator.locate(title: post.title, text: post.text) } }
        let foundCount = try zip(posts, results).count { post, suggestions in
            try suggestions.get().contains { $0.match.circle.center.distance(to: post.subject) <= mostMetersOff }
        }
        let seconds = start.duration(to: .now).seconds

        return [
            Figure("Indexing the names, s", indexingSeconds, decimalPlaces: 1),
            Figure("Indexing and 3,000 posts, s", seconds, decimalPlaces: 1),
            Figure("That, times the import", seconds / mapImport.seconds, decimalPlaces: 2, target: .atMost(1)),
            // This is no measure of accuracy. It only keeps a locator that finds nothing from passing as a quick one.
            Figure("Posts whose address is found, %", count: 100 * foundCount / postCount, target: .atLeast(50)),
        ]
    }
}
