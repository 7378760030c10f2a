import HereaboutsGeo
import HereaboutsImport
import HereaboutsModel
import HereaboutsStore
import HereaboutsStories
import HereaboutsWire

/// The stored stories that a file gave last time under derived ids, and that it no longer has under those ids.
///
/// A derived id changes when its row is corrected, so ``StoryMatcher`` looks here for the story that a new row is.
struct OrphanIndex {
    private struct Orphan {
        let id: String
        let title: String
    }

    private var idsByTrait: [StoryTrait: String] = [:]
    /// Traits that several orphans have, and that therefore tell nothing.
    private var sharedTraits: Set<StoryTrait> = []
    private var orphansByPosition = NearbyIndex<Orphan>()

    /// - Parameter isOrphan: Is asked of each stored story that has a derived id.
    init(_ connection: Connection, isOrphan: (_ id: String, _ source: String) -> Bool) throws {
        try connection.storyMatches.forEachWithDerivedID(where: isOrphan) { id, baseline in
            if let center = baseline.places.first?.area.bounds.center {
                orphansByPosition.add(Orphan(id: id, title: baseline.title), at: center)
            }
            var traits = baseline.traits
            if let row = try connection.reviewRows.all(ofStory: id).first { traits.append(.address(row.subject)) }
            for trait in traits where idsByTrait.updateValue(id, forKey: trait) != nil { sharedTraits.insert(trait) }
        }
    }

    /// The orphan that has whatever the correction of a row left alone. Nil if there is none.
    ///
    /// - Parameter isFree: Whether no other row of the import has been matched to an id.
    func id(of imported: ImportedStory, in connection: Connection, isFree: (String) -> Bool) throws -> String? {
        guard !idsByTrait.isEmpty else { return nil }
        var traits = imported.story.traits
        if let subject = imported.pending.first?.address?.key {
            traits.append(.address(subject))
            let geocoded = try connection.geocodes.answer(about: subject)?.candidates.first
            if let geocoded { traits.append(.position(geocoded.point.key)) }
        }
        for trait in traits where !sharedTraits.contains(trait) {
            if let id = idsByTrait[trait] { return id }
        }

        // Several rows may share one title, and have had their positions corrected a little.
        guard let center = imported.story.places.first?.area.bounds.center else { return nil }
        let nearby = orphansByPosition.values(atSameSpotAs: center)
        return nearby.first { $0.title == imported.story.title && isFree($0.id) }?.id
    }
}
