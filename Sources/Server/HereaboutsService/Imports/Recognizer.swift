import HereaboutsImport
import HereaboutsModel
import HereaboutsStore

/// Finds the stored story that an imported one is, when their ids differ.
final class Recognizer {
    private let connection: Connection
    private let plan: ImportPlan
    private lazy var taken = Set(plan.storyIDs)
    private var posts: PostIndex?
    /// For each file, the stories that it gave last time under made-up ids and lacks now, by link, title and position.
    private var orphans: [String: [String: String]] = [:]

    init(_ connection: Connection, plan: ImportPlan) {
        (self.connection, self.plan) = (connection, plan)
    }

    /// A post is known by its link, which an export, a feed and the REST API share. A row with no id is known by whatever
    /// its correction left alone.
    func earlierID(of imported: ImportedStory) throws -> String? {
        var id: String?
        if imported.isPost, let link = imported.story.link {
            posts = try posts ?? connection.posts()
            id = posts?.id(linkedAt: link.absoluteString)
        } else if imported.hasDerivedID {
            if orphans[imported.file] == nil { orphans[imported.file] = try findOrphans(of: imported.file) }
            id = Self.marks(of: imported.story).lazy.compactMap { self.orphans[imported.file]?[$0] }.first {
                !$0.isEmpty
            }
        }
        return id.flatMap { taken.insert($0).inserted ? $0 : nil }
    }

    private func findOrphans(of file: String) throws -> [String: String] {
        var found: [String: String] = [:]
        try connection.forEach(
            "SELECT id, COALESCE(baseline, document) FROM stories WHERE id > 'p-' AND id < 'p.' AND source = ?",
            [file.sourceName]
        ) { row in
            guard !taken.contains(row.text(0)) else { return }
            // A mark that two share tells nothing.
            for mark in Self.marks(of: try Story(document: row.text(1))) {
                found[mark] = found[mark] == nil ? row.text(0) : ""
            }
        }
        return found
    }

    private static func marks(of story: Story) -> [String] {
        [
            story.link.map { "link \($0)" }, "title \(story.title)",
            story.places.first.map { "at \($0.area.bounds.center.key)" },
        ].compactMap { $0 }
    }
}

extension Connection {
    func posts() throws -> PostIndex {
        var posts = PostIndex()
        try forEach("SELECT id, link FROM stories") { posts.add(id: $0.text(0), link: $0.optionalText(1)) }
        return posts
    }
}

extension String {
    /// A site's address, or a file's name without its folder or the " (2)" that a browser adds.
    var sourceName: String {
        hasPrefix("http://") || hasPrefix("https://")
            ? self : String(split(separator: "/").last ?? "").replacing(/\s?\(\d+\)(?=\.\w+$)/, with: "").printable
    }
}
