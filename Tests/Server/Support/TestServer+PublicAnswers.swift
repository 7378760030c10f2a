import Foundation
import HereaboutsGeo
import HereaboutsText

/// What the public can see of the stories near `Coordinate.home`, where tests put them.
///
/// Each of these refreshes the tile cache first, since a job's end shows in the database a moment before it does there.
extension TestServer {
    /// The titles that phones near home are given, sorted. A story's title is there once for each of its places.
    var liveTitles: [String] {
        get throws {
            try site.refresh()
            return try get(Coordinate.home.nearestPath).json.all("places.title").sorted()
        }
    }

    /// Every public answer that can hold a story near home, by path.
    func publicAnswers() throws -> [String: Answer] {
        try site.refresh()
        let paths = [
            Coordinate.home.tilePath,
            Coordinate.home.nearestPath,
            "/v1/catalog/stories.json",
            "/v1/catalog/deals.json",
            "/v1/places?bbox=-76,39,-75,41",
            "/places.json?lat=39.95&lng=-75.16&limit=100",
            "/v1/config.json",
            "/",
            "/site/index.json",
            "/feed.xml",
            "/sitemap.xml",
        ]
        return try Dictionary(uniqueKeysWithValues: paths.map { ($0, try get($0)) })
    }

    /// What the public site's scripts are told of the site.
    var publicSettings: JSONValue {
        get throws {
            try site.refresh()
            return try get("/walk").pageData["site"] ?? .null
        }
    }

    /// Whether any public route shows some text.
    func shows(_ text: String) throws -> Bool {
        try publicAnswers().values.contains { $0.text.contains(text) }
    }
}

extension Answer {
    /// The JSON that a page of the public site holds for its script.
    var pageData: JSONValue {
        get throws {
            let json = text.firstMatch(of: /id="page-data">(.*?)<\/script>/)?.1 ?? ""
            return try JSONValue(parsing: String(json), file: "the page's data")
        }
    }
}
