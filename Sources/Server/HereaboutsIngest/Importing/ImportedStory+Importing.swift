import HereaboutsImport
import HereaboutsModel
import HereaboutsStories
import HereaboutsText

// What ``StoryImporter`` asks of a story from a file.
extension ImportedStory {
    /// What the gate is asked if the story is new, and all of its places are located.
    func proposalAsNewStory(isPublishing: Bool) -> StoryGate.Proposal {
        var status: StoryRecord.Status = isPublishing && !story.places.isEmpty ? .published : .draft
        if isWithdrawn { status = .withdrawn }
        var safeguards = Safeguards()
        safeguards.setSourceProblem(sourceProblem(after: safeguards, replacing: nil))
        return StoryGate.Proposal(story: story, status: status, safeguards: safeguards, isImported: true)
    }

    /// Why no import may publish the story. Nil if its rows are fit to publish.
    func sourceProblem(after earlier: Safeguards, replacing old: StoryRecord?) -> String? {
        // Rows that only add places to a story say nothing of whether it is fit.
        guard hasText else { return earlier.sourceProblem }
        if let caution { return caution }
        guard let field = timeWithoutZone else { return nil }
        // An end that is already in force, to the second, is no reason to take a live story down.
        if field == .end, old?.status == .published, (try? old?.baseline.schedule) == story.schedule { return nil }
        return "its \(field.name) has no time zone. "
            + "Set the site's time zone, or give the import one, and import it again"
    }

    /// The ids of new places that are really places which an editor removed, under other ids.
    ///
    /// - Parameter baseline: The story as its source last gave it.
    func newIDs(ofRemovedPlaces removedIDs: Set<String>, in baseline: Story) -> [String] {
        guard !removedIDs.isEmpty else { return [] }
        let knownIDs = baseline.placeIDs
        let offeredIDs = story.placeIDs.union(pending.map(\.place.id))
        let vanished = baseline.places.filter { !offeredIDs.contains($0.id) }

        let removedCenters = vanished.filter { removedIDs.contains($0.id) }.map(\.area.bounds.center)
        var ids: [String] = []
        for place in story.places where !knownIDs.contains(place.id) {
            let center = place.area.bounds.center
            if removedCenters.contains(where: { $0.distance(to: center) <= sameSpotMeters }) { ids.append(place.id) }
        }

        // An id that was made from an address changes with it. If as many such places came as went, they are the same.
        let went = vanished.filter(\.hasDerivedID)
        let came = pending.map(\.place).filter { $0.hasDerivedID && !knownIDs.contains($0.id) }
        guard went.count == came.count else { return ids }
        for (old, new) in zip(went, came) where removedIDs.contains(old.id) { ids.append(new.id) }
        return ids
    }

    /// Puts the story's file and row on a message.
    func located(_ message: String) -> InputError { InputError(file: file, row: row, message) }

    /// Adds a note for the import's report.
    mutating func addNote(_ message: String) { notes.append(located(message)) }

    /// Gives the story another id. A place that had the story's id takes the new one too, unless a file chose that id.
    mutating func rename(to id: String) {
        let oldID = story.id
        story.id = id
        guard isPost || hasDerivedID else { return }
        for index in story.places.indices where story.places[index].id == oldID { story.places[index].id = id }
        for index in pending.indices where pending[index].place.id == oldID { pending[index].place.id = id }
    }
}
