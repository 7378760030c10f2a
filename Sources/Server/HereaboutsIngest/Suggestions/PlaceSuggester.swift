import HereaboutsGazetteer
import HereaboutsMaps
import HereaboutsSite
import HereaboutsStore
import HereaboutsStories
import HereaboutsText
import Synchronization

/// Suggests places for a text, from the site's map, the names that it has learned and what its posts repeat.
///
/// The background job and the routes share one, since it keeps what is slow to make.
package final class PlaceSuggester: Sendable {
    /// A locator, with what it was made from.
    private struct Prepared {
        let mapID: String
        let postCount: Int
        let nameDocuments: [String]
        let boilerplate: Boilerplate
        let locator: PostLocator
    }

    /// The most text that one request may have searched. It is far more than a story's title and blurb can hold.
    private static let longestTextBytes = 100_000
    /// A footer shows in far fewer posts than this, and reading more only takes memory.
    private static let mostTextsForBoilerplate = 3000

    private let site: Site
    private let prepared = Mutex<Prepared?>(nil)

    package init(site: Site) {
        self.site = site
    }

    /// The best first. Nil if the site has no map.
    ///
    /// - Parameter storyID: The stored story that the text is of, if any. Its whole text is searched too, if it is kept.
    package func suggestions(title: String, text: String, storyID: String?) throws -> [Suggestion]? {
        guard title.utf8.count + text.utf8.count <= Self.longestTextBytes else {
            throw FieldError("the title and text are longer than \(Self.longestTextBytes) bytes", field: "text")
        }
        guard let map = try site.maps.current() else { return nil }
        let wholeText = try site.database.read { connection in
            try storyID.flatMap(connection.stories.record(id:)).flatMap(connection.posts.text(of:))
        }
        // An imported blurb is often the start of the whole text, and a place in it must not count twice.
        let texts = wholeText.map { $0.contains(text) ? [$0] : [text, $0] } ?? [text]
        return try locator(on: map).locate(title: title, text: texts.joined(separator: "\n")).map(Suggestion.init)
    }

    /// Throws unless an editor's words are fit to be learned as a name. An address is not: it may be somebody's home. Nor
    /// is a neighbourhood, which every story that mentions it would then be drawn to.
    package func name(from words: String) throws -> NameToLearn {
        let name = try NameToLearn(words)
        guard let gazetteer = try site.maps.current()?.gazetteer() else { return name }
        guard !gazetteer.isLocality(named: name.text) else {
            let problem = "a town or a neighbourhood is too wide to be remembered as one place. Clear the name"
            throw FieldError(problem, field: "name")
        }
        guard name.text.contains(where: \.isNumber) else { return name }
        let match = try gazetteer.geocode(name.text).first
        if match?.kind == .address { throw FieldError(NameToLearn.houseNumberProblem, field: "name") }
        return name
    }

    /// A locator that knows the names and the posts as they are now.
    func locator(on map: LoadedMap) throws -> PostLocator {
        let mapID = map.map.summary.id
        let (postCount, nameDocuments) = try site.database.read { connection in
            (try connection.posts.count(), try connection.learnedNames.documents())
        }
        let last = prepared.withLock { $0 }
        if let last, last.mapID == mapID, last.postCount == postCount, last.nameDocuments == nameDocuments {
            return last.locator
        }

        let lastBoilerplate = last?.postCount == postCount ? last?.boilerplate : nil
        let boilerplate = try lastBoilerplate ?? learnBoilerplate()
        let names = try nameDocuments.map(LearnedNameStore.learnedName)
        let locator = PostLocator(gazetteer: try map.gazetteer(), learnedNames: names, boilerplate: boilerplate)
        let new = Prepared(
            mapID: mapID, postCount: postCount, nameDocuments: nameDocuments, boilerplate: boilerplate, locator: locator
        )
        prepared.withLock { $0 = new }
        return locator
    }

    private func learnBoilerplate() throws -> Boilerplate {
        Boilerplate(texts: try site.database.read { try $0.posts.texts(limit: Self.mostTextsForBoilerplate) })
    }
}
