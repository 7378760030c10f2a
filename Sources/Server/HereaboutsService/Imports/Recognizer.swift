import HereaboutsImport
import HereaboutsModel
import HereaboutsStore
import HereaboutsText

/// Finds the stored story that an imported one is. Their ids may differ, and two files may use one id for two stories.
final class Recognizer {
    private static let namesakes =
        "SELECT \(StoryRecord.columns) FROM stories WHERE id = ? UNION ALL SELECT \(StoryRecord.columns) FROM stories WHERE id > ? AND id < ?"

    /// Fewer rows could all have had their link, title and position corrected at once.
    private static let leastRowsToTellApart = 2

    /// It bounds the work for a feed in which every item has the same link.
    private static let mostSharingALink = 50

    private let connection: Connection
    private let plan: ImportPlan
    private let hasDeletedStories: Bool
    private lazy var taken = Set(plan.storyIDs)
    private var posts: PostIndex?
    private var idsByLink: [String: [String]]?
    /// For each file, the stems of the sources that it is a later version of.
    private var kin: [String: Set<String>] = [:]
    private var stems: [String: String] = [:]
    /// For each file, the stories that it gave last time under made-up ids and lacks now, by link, title and position.
    private var orphans: [String: [String: String]] = [:]

    private var orphansByPosition: [String: NearbyIndex<(id: String, title: String)>] = [:]

    /// A file is a version of a source if it shares half of its stories, or has the same name and is not plainly another.
    init(_ connection: Connection, plan: ImportPlan) throws {
        (self.connection, self.plan) = (connection, plan)
        hasDeletedStories = try connection.hasDeletedStories()
        for (index, source) in plan.sources.enumerated() {
            let (file, sample) = (source.records.file, plan.sample(of: index).filter { !$0.isUnpublished })
            let votes = try sample.compactMap { imported in
                source.isJoined
                    ? try connection.joins(of: imported.story.id).first { imported.joined[$0.place] == file }?.source
                    : try namesakes(of: imported.story.id).first { try imported.resembles($0) }?.origin.source
            }
            let shared = Dictionary(grouping: votes, by: stem).filter { 2 * $1.count >= sample.count }.keys
            // Many programs call every download "export.csv", and number its rows from 1.
            let isStranger =
                try !source.isJoined && votes.isEmpty && namesakeCount(in: sample) >= Self.leastRowsToTellApart
            kin[file] = Set(shared + (isStranger ? [] : [stem(of: file.sourceName)]))
        }
    }

    func isVersion(_ file: String, of source: String) -> Bool { kin[file]?.contains(stem(of: source)) ?? false }

    /// The id that the story has or will have here, and whether that is because an unrelated story has its own.
    func identify(_ imported: ImportedStory) throws -> (id: String, old: StoryRecord?, rival: StoryRecord?) {
        let id = imported.story.id
        let old = try connection.story(id)
        // An item with no id takes its link for one, and that may have been another item's link first.
        if let old, imported.isPost, id == imported.story.link?.absoluteString,
            try old.baseline.title != imported.story.title,
            let earlier = try sameHeadline(as: imported), taken.insert(earlier).inserted
        {
            return (earlier, try connection.story(earlier), nil)
        }
        if let old, !imported.hasText || imported.isPost && !imported.hasCommonID { return (id, old, nil) }
        if let old, imported.exportedVersion != nil, !imported.hasCommonID { return (id, old, nil) }
        let namesakes = old != nil || imported.hasCommonID ? try namesakes(of: id) : []
        if let same = try namesakes.first(where: { isVersion(imported.file, of: $0.origin.source) })
            ?? namesakes.first(where: { try imported.resembles($0) })
        {
            return (same.id, same, nil)
        }
        if let earlier = try earlierID(of: imported) { return (earlier, try connection.story(earlier), nil) }
        guard let old else { return (id, nil, nil) }
        let free = (2...).lazy.map { "\(id)~\($0)" }.first { twin in
            !namesakes.contains { $0.id == twin } && self.taken.insert(twin).inserted
        }
        return (free ?? id, nil, old)
    }

    /// The deleted story that an imported one is, if any.
    func deletedVersion(of imported: ImportedStory) throws -> DeletedStory? {
        guard hasDeletedStories, let deleted = try connection.deletedStory(imported.story.id) else { return nil }
        let isSameStory =
            !imported.hasCommonID || isVersion(imported.file, of: deleted.source)
            || imported.resembles(deleted.baseline)
        return isSameStory ? deleted : nil
    }

    /// How many of the stories have an id that is taken here.
    private func namesakeCount(in sample: [ImportedStory]) throws -> Int {
        try sample.count { try connection.story($0.story.id) != nil }
    }

    private func namesakes(of id: String) throws -> [StoryRecord] {
        try connection.rows(Self.namesakes, [id, id + "~", id + "~:"], as: StoryRecord.init)
    }

    /// A post is known by its link, which an export, a feed and the REST API share. A row with no id is known by whatever
    /// its correction left alone.
    private func earlierID(of imported: ImportedStory) throws -> String? {
        var id: String?
        // A post with a made-up id may share its link with others.
        if imported.isPost, !imported.story.id.hasPrefix("p-"), let link = imported.story.link {
            posts = try posts ?? connection.posts()
            id = posts?.id(linkedAt: link.absoluteString)
        }
        if imported.isPost, id == nil {
            id = try sameHeadline(as: imported)
        } else if imported.hasDerivedID {
            if orphans[imported.file] == nil { orphans[imported.file] = try findOrphans(of: imported.file) }
            guard let orphans = orphans[imported.file], !orphans.isEmpty else { return nil }
            var marks = Self.marks(of: imported.story)
            if let subject = imported.pending.first?.address?.key {
                let point = try connection.lookup(of: subject)?.candidates.first?.point
                marks += ["address \(subject)"] + (point.map { ["at \($0.key)"] } ?? [])
            }
            id = marks.lazy.compactMap { orphans[$0] }.first { !$0.isEmpty } ?? nearestOrphan(to: imported)
        }
        return id.flatMap { taken.insert($0).inserted ? $0 : nil }
    }

    /// A post's id is made up while it shares its link with another, and so changes when that one comes or goes.
    private func sameHeadline(as imported: ImportedStory) throws -> String? {
        guard let link = imported.story.link?.absoluteString else { return nil }
        idsByLink = try idsByLink ?? connection.idsByLink()
        let candidates = (idsByLink?[link] ?? []).filter { !taken.contains($0) }.prefix(Self.mostSharingALink)
        return try candidates.first { id in
            guard let record = try connection.story(id) else { return false }
            return try isVersion(imported.file, of: record.origin.source)
                && record.baseline.title == imported.story.title
        }
    }

    /// For rows that share one title, and whose positions have been corrected a little.
    private func nearestOrphan(to imported: ImportedStory) -> String? {
        guard let point = imported.story.places.first?.area.bounds.center else { return nil }
        let nearby = orphansByPosition[imported.file]?.values(within: Lookalikes.sameSpotMeters, of: point) ?? []
        return nearby.first { $0.title == imported.story.title && !taken.contains($0.id) }?.id
    }

    private func findOrphans(of file: String) throws -> [String: String] {
        var found: [String: String] = [:]
        try connection.forEach(
            "SELECT id, source, COALESCE(baseline, document) FROM stories WHERE id > 'p-' AND id < 'p.'"
        ) { row in
            guard isVersion(file, of: row.text(1)), !taken.contains(row.text(0)) else { return }
            let story = try Story(document: row.text(2))
            if let center = story.places.first?.area.bounds.center {
                orphansByPosition[file, default: NearbyIndex()].add((row.text(0), story.title), at: center)
            }
            let addresses = try connection.reviewRows(ofStory: row.text(0)).prefix(1).map { "address \($0.subject)" }
            // A mark that two share tells nothing.
            for mark in Self.marks(of: story) + addresses {
                found[mark] = found[mark] == nil ? row.text(0) : ""
            }
        }
        return found
    }

    /// A file's name without its kind, or what people add to a corrected copy.
    private func stem(of source: String) -> String {
        if let stem = stems[source] { return stem }
        let additions = /([ _.-]+(v\d+|final|fixed|corrected|copy|new|updated))*(\.\w{3,7})?$/
        let stem =
            source.contains("/") ? source : source.lowercased().replacing(additions, with: "", maxReplacements: 1)
        stems[source] = stem
        return stem
    }

    fileprivate static func marks(of story: Story) -> [String] {
        [
            story.link.map { "link \($0)" }, "title \(story.title)",
            story.places.first.map { "at \($0.area.bounds.center.key)" },
        ].compactMap { $0 }
    }
}

extension ImportedStory {
    /// Whether another story could have its id by chance. Only a short one with digits, such as a row's number, could.
    var hasCommonID: Bool {
        hasText && story.id.utf8.count <= 10 && story.id.utf8.contains(where: \.isDigit)
    }

    /// An editor may have changed the story beyond recognition, so what its source last said counts too.
    fileprivate func resembles(_ record: StoryRecord) throws -> Bool {
        try resembles(record.story) || record.origin.baseline != nil && resembles(record.baseline)
    }

    fileprivate func resembles(_ other: Story) -> Bool {
        !Set(Recognizer.marks(of: story)).subtracting(["title \(Self.untitled)"]).isDisjoint(
            with: Recognizer.marks(of: other))
    }
}

extension Connection {
    func posts() throws -> PostIndex {
        var posts = PostIndex()
        try forEach("SELECT id, link FROM stories") { posts.add(id: $0.text(0), link: $0.optionalText(1)) }
        return posts
    }

    fileprivate func idsByLink() throws -> [String: [String]] {
        var ids: [String: [String]] = [:]
        try forEach("SELECT id, link FROM stories WHERE link IS NOT NULL") {
            ids[$0.text(1), default: []].append($0.text(0))
        }
        return ids
    }

    func joins(of story: String) throws -> [(place: String, source: String)] {
        try rows("SELECT place_id, source FROM joins WHERE story_id = ?", [story]) { ($0.text(0), $0.text(1)) }
    }
}

extension String {
    /// A site's address, or a file's name without its folder or the " (2)" that a browser adds.
    var sourceName: String {
        hasPrefix("http://") || hasPrefix("https://")
            ? replacing(/\/+$/, with: "")
            : String(split(separator: "/").last ?? "").replacing(/\s?\(\d+\)(?=\.\w+$)/, with: "").printable
    }
}
