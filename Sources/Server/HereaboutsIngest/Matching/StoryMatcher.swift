import HereaboutsImport
import HereaboutsModel
import HereaboutsStore
import HereaboutsStories
import HereaboutsText

/// Finds the stored story that an imported one is, for ``StoryImporter``.
///
/// Ids alone do not settle that. A story's id may change between two versions of a file, and two files may use one id
/// for two stories. The second of those is stored as "ID~2".
final class StoryMatcher {
    struct Match {
        /// The id that the story has here, or will have.
        let id: String
        /// Nil if the story is new.
        let stored: StoryRecord?
        /// An unrelated story that has the imported one's own id, which is why that gets another.
        var otherStoryWithID: StoryRecord?
    }

    /// Fewer rows could all have had their link, title and position corrected at once.
    private static let leastRowsToTellFilesApart = 2
    /// Bounds the work for a feed in which every item has the same link.
    private static let mostSharingALink = 50

    private let connection: Connection
    private let plan: ImportPlan
    private let hasDeletedStories: Bool
    /// For each file, the stems of the earlier sources that it is a later version of.
    private var earlierStemsByFile: [String: Set<String>] = [:]
    /// The ids that the import's stories have, or have been given. No other story may be matched to one.
    private lazy var claimedIDs = Set(plan.storyIDs)

    // Each of these is filled when it is first needed.
    private var cachedStems: [String: String] = [:]
    private var cachedPosts: PostIndex?
    private var cachedIDsByLink: [String: [String]]?
    private var cachedOrphansByFile: [String: OrphanIndex] = [:]

    init(_ connection: Connection, plan: ImportPlan) throws {
        self.connection = connection
        self.plan = plan
        hasDeletedStories = try connection.deletedStories.hasAny()
        for (index, source) in plan.sources.enumerated() {
            let sample = plan.sample(of: index).filter { !$0.isUnpublished }
            earlierStemsByFile[source.records.file] = try earlierStems(of: source, sample: sample)
        }
    }

    /// Whether a file of this import is a later version of the source that some stories came from.
    func isFile(_ file: String, aVersionOf source: String) -> Bool {
        earlierStemsByFile[file]?.contains(stem(of: source)) ?? false
    }

    func match(_ imported: ImportedStory) throws -> Match {
        let id = imported.story.id
        let sameID = try connection.stories.record(id: id)
        if let sameID {
            if let earlierID = try idIfLinkWasReused(by: imported, from: sameID) { return try match(id: earlierID) }
            if imported.isKnownByIDAlone { return Match(id: id, stored: sameID) }
        }

        let variants =
            sameID != nil || imported.hasCommonID ? try connection.storyMatches.records(withIDOrVariant: id) : []
        let fromSameSource = variants.first { isFile(imported.file, aVersionOf: $0.origin.source) }
        if let same = try fromSameSource ?? variants.first(where: imported.resembles) {
            return Match(id: same.id, stored: same)
        }
        if let earlierID = try earlierID(of: imported), claim(earlierID) { return try match(id: earlierID) }

        guard let sameID else { return Match(id: id, stored: nil) }
        return Match(id: claimVariant(of: id, avoiding: variants), stored: nil, otherStoryWithID: sameID)
    }

    /// The deleted story that an imported one is, if any.
    func deletedVersion(of imported: ImportedStory) throws -> DeletedStory? {
        guard hasDeletedStories, let deleted = try connection.deletedStories.story(id: imported.story.id) else {
            return nil
        }
        guard imported.hasCommonID else { return deleted }
        let isSame = isFile(imported.file, aVersionOf: deleted.source) || imported.resembles(deleted.baseline)
        return isSame ? deleted : nil
    }

    // MARK: Which files are versions of which sources

    /// A file is a version of a source if it shares half of its stories, or has the same name and is not plainly
    /// another.
    private func earlierStems(of source: ImportPlan.Source, sample: [ImportedStory]) throws -> Set<String> {
        let storedSources = try sample.compactMap { try storedSource(of: $0, in: source) }
        let byStem = Dictionary(grouping: storedSources, by: stem)
        var stems = Set(byStem.filter { 2 * $0.value.count >= sample.count }.keys)

        // Many programs call every download "export.csv", and number its rows from 1. Such a file has stored stories'
        // ids, and resembles none of them.
        var isUnrelatedFile = false
        if !source.isJoined, storedSources.isEmpty {
            let takenIDCount = try sample.count { try connection.stories.record(id: $0.story.id) != nil }
            isUnrelatedFile = takenIDCount >= Self.leastRowsToTellFilesApart
        }
        if !isUnrelatedFile { stems.insert(stem(of: source.records.file.sourceName)) }
        return stems
    }

    /// The source from which the site already has a story, or a spreadsheet's place for it. Nil if it has neither.
    private func storedSource(of imported: ImportedStory, in source: ImportPlan.Source) throws -> String? {
        let id = imported.story.id
        if source.isJoined {
            let joins = try connection.joins.all(ofStory: id)
            return joins.first { imported.joined[$0.placeID] == source.records.file }?.source
        }
        return try connection.storyMatches.records(withIDOrVariant: id).first(where: imported.resembles)?.origin.source
    }

    /// A file's name without its extension, or what people add to a corrected copy. An address is its own stem.
    private func stem(of source: String) -> String {
        if let cached = cachedStems[source] { return cached }
        let additions = /([ _.-]+(v\d+|final|fixed|corrected|copy|new|updated))*(\.\w{3,7})?$/
        let isAddress = source.contains("/")
        let stem = isAddress ? source : source.lowercased().replacing(additions, with: "", maxReplacements: 1)
        cachedStems[source] = stem
        return stem
    }

    // MARK: Finding a story that was stored under another id

    /// A feed's item with no id takes its link for one, and that link may have been another item's first.
    private func idIfLinkWasReused(by imported: ImportedStory, from stored: StoryRecord) throws -> String? {
        let story = imported.story
        guard imported.isPost, story.id == story.link?.absoluteString else { return nil }
        guard try stored.baseline.title != story.title, let id = try idWithSameLinkAndTitle(as: imported) else {
            return nil
        }
        return claim(id) ? id : nil
    }

    /// A post is known by its link, which an export, a feed and the REST API share. A row with no id is known by
    /// whatever its correction left alone.
    private func earlierID(of imported: ImportedStory) throws -> String? {
        var id: String?
        // A post with a derived id may share its link with others.
        if imported.isPost, !imported.story.id.isDerivedID, let link = imported.story.link {
            if cachedPosts == nil { cachedPosts = try connection.storyMatches.postIndex() }
            id = cachedPosts?.id(linkedAt: link.absoluteString)
        }
        if imported.isPost, id == nil { return try idWithSameLinkAndTitle(as: imported) }
        guard imported.hasDerivedID else { return id }
        return try orphans(of: imported.file).id(of: imported, in: connection) { !claimedIDs.contains($0) }
    }

    /// A post's id is derived while it shares its link with another, and so changes when that one comes or goes.
    private func idWithSameLinkAndTitle(as imported: ImportedStory) throws -> String? {
        guard let link = imported.story.link?.absoluteString else { return nil }
        if cachedIDsByLink == nil { cachedIDsByLink = try connection.storyMatches.idsByLink() }
        let unclaimed = (cachedIDsByLink?[link] ?? []).filter { !claimedIDs.contains($0) }
        return try unclaimed.prefix(Self.mostSharingALink).first { id in
            guard let record = try connection.stories.record(id: id) else { return false }
            guard isFile(imported.file, aVersionOf: record.origin.source) else { return false }
            return try record.baseline.title == imported.story.title
        }
    }

    private func orphans(of file: String) throws -> OrphanIndex {
        if let cached = cachedOrphansByFile[file] { return cached }
        let orphans = try OrphanIndex(connection) { id, source in
            isFile(file, aVersionOf: source) && !claimedIDs.contains(id)
        }
        cachedOrphansByFile[file] = orphans
        return orphans
    }

    private func match(id: String) throws -> Match { Match(id: id, stored: try connection.stories.record(id: id)) }

    /// Returns false if another story of the import has the id.
    private func claim(_ id: String) -> Bool { claimedIDs.insert(id).inserted }

    /// The first of "ID~2", "ID~3" and so on that is free.
    private func claimVariant(of id: String, avoiding stored: [StoryRecord]) -> String {
        var number = 2
        while true {
            let variant = "\(id)~\(number)"
            if !stored.contains(where: { $0.id == variant }), claim(variant) { return variant }
            number += 1
        }
    }
}

extension ImportedStory {
    /// Whether a stored story with the same id is sure to be this one.
    fileprivate var isKnownByIDAlone: Bool {
        // Rows with no text of their own only add places to the story that they name.
        if !hasText { return true }
        return !hasCommonID && (isPost || exportedVersion != nil)
    }
}
