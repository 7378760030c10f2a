import HereaboutsMaps
import HereaboutsSite
import HereaboutsText
import Testing

/// Posts about ``TestTown`` that have only their words, as a WordPress export has them.
enum TownPosts {
    static let footer = "The Alderwick Courier is at 500 Main Street. Call in and say hello."

    static let park = post(
        1, "New swings for Juniper Park",
        "The new swings in Juniper Park opened on Saturday.", "Volunteers in overalls spent a month on Juniper Park.")
    static let bakery = post(
        2, "A bakery opens at 320 Main Street", "A new bakery opened at 320 Main Street on Monday, with rye loaves.")
    /// It has no category to show that it is sensitive.
    static let burglary = post(
        3, "A long night at 410 Main Street",
        "The house at 410 Main Street was broken into on Friday.", "The victim was asleep upstairs.")
    static let carBarn = post(4, "Dancing returns to the Car Barn", "The Car Barn held its first dance in ten years.")
    static let carBarnAgain = post(5, "A roof for the Car Barn", "Work on the roof of the Car Barn begins in May.")
    static let opinion = post(6, "Why we love autumn", "The leaves turn, and the soup comes out.")

    static let archive = Sample.feed(park, bakery, burglary, carBarn, carBarnAgain, opinion)

    static func post(
        _ id: Int, _ title: String, _ paragraphs: String..., category: String = "News",
        meta: KeyValuePairs<String, String> = [:]
    ) -> String {
        let body = (paragraphs + [footer]).map { "<p>\($0)</p>" }.joined()
        let post = Sample.post(id, title, category: category, meta: meta)
        return post.replacing(
            "<p>About <b>\(title)</b>&hellip;</p>]]></content:encoded>",
            with: "\(body)]]></content:encoded><description>Story \(id).</description>")
    }
}

extension TestServer {
    /// Gives the site the map of ``TestTown``, or of another extract.
    func importTownMap(fromPath path: String? = nil) throws {
        try site.maps.importExtract(atPath: path ?? TestTown.extractPath, .init(name: "alderwick.osm.pbf"))
    }
}

extension Client {
    /// Waits until every post in Review has been searched, and returns the queue that a query such as "q=park" finds.
    @discardableResult
    func searchedReview(_ query: String = "") throws -> JSONValue {
        let hasFinished = try eventually { try editor("GET /review?limit=0").json.read("suggesting.posts") == "0" }
        try #require(hasFinished)
        return try editor("GET /review?\(query)").json
    }

    /// The first item that a search of Review finds, once every post has been searched.
    func reviewItem(_ search: String) throws -> JSONValue {
        try #require(searchedReview("q=\(search)")["items"]?.elements?.first)
    }
}
