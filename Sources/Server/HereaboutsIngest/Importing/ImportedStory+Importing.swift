import HereaboutsImport
import HereaboutsModel
import HereaboutsStories
import HereaboutsText

// What ``StoryImporter`` asks of a story from a file.
extension ImportedStory {
    /// What the gate (the checks on every write) is asked to allow, if the story is new and all of its places have
    /// positions.
    func proposalAsNewStory(isPublishing: Bool) -> StoryGate.Proposal {
        var status: StoryRecord.Status = isPublishing && !story.places.isEmpty ? .published : .draft
        if isWithdrawn { status = .withdrawn }
        // Safeguards record what keeps a story from being published. A new story has nothing on record yet.
        var safeguards = Safeguards()
        safeguards.setSourceProblem(sourceProblem(after: safeguards, replacing: nil))
        return StoryGate.Proposal(story: story, status: status, safeguards: safeguards, isImported: true)
    }

    /// Why no import may publish the story. Nil if its rows are fit to publish.
    ///
    /// - Parameters:
    ///   - earlier: What is already recorded about the story, including any such problem from an earlier import.
    ///   - old: The stored story. Nil if it is new.
    func sourceProblem(after earlier: Safeguards, replacing old: StoryRecord?) -> String? {
        // Rows with no text only add places to a story that the site has, and say nothing of whether it is fit.
        guard hasText else { return earlier.sourceProblem }
        // A caution is a reason not to publish that is in the row itself, such as a status of "draft".
        if let caution { return caution }
        // `field` is `.start` or `.end`: a time that may still be to come, and whose zone is not known.
        guard let field = timeWithoutZone else { return nil }
        // A published story is not taken down for an end with no time zone, if its source gave the very same schedule
        // last time. The baseline is the story as its source last gave it. One that cannot be parsed counts as
        // different. A start gets no such exception, since it may be an embargo.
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
        let offeredIDs = story.placeIDs.union(pendingPlaces.map(\.place.id))
        // These are the places that the source gave last time, and no longer gives under the same id.
        let vanished = baseline.places.filter { !offeredIDs.contains($0.id) }

        // A new place at the same spot as a vanished one that an editor had removed is taken to be that place.
        let removedCenters = vanished.filter { removedIDs.contains($0.id) }.map(\.area.bounds.center)
        var ids: [String] = []
        for place in story.places where !knownIDs.contains(place.id) {
            let center = place.area.bounds.center
            if removedCenters.contains(where: { $0.distance(to: center) <= sameSpotMeters }) { ids.append(place.id) }
        }

        // A pending place has no position to compare. If its row has no id, it gets a *derived* one, made from its
        // address, so correcting the address changes the id. If as many such places appeared as vanished, they are
        // taken to be the same places, in the same order.
        let vanishedDerived = vanished.filter(\.hasDerivedID)
        let appearedDerived = pendingPlaces.map(\.place).filter { $0.hasDerivedID && !knownIDs.contains($0.id) }
        guard vanishedDerived.count == appearedDerived.count else { return ids }
        for (old, new) in zip(vanishedDerived, appearedDerived) where removedIDs.contains(old.id) { ids.append(new.id) }
        return ids
    }

    /// Puts the story's file and row on a message.
    func inputError(_ message: String) -> InputError { InputError(file: file, row: rowNumber, message) }

    /// Adds a note for the import's report.
    mutating func addNote(_ message: String) { notes.append(inputError(message)) }

    /// Gives the story another id. A place that had the story's id takes the new one too, if the import chose that id,
    /// as it does for a post (an article) or a row with no id. An id that the file itself gave the place stays.
    mutating func rename(to id: String) {
        let oldID = story.id
        story.id = id
        guard isPost || hasDerivedID else { return }
        for index in story.places.indices where story.places[index].id == oldID { story.places[index].id = id }
        placeIDsInRowOrder = placeIDsInRowOrder.map { $0 == oldID ? id : $0 }
        for index in pendingPlaces.indices where pendingPlaces[index].place.id == oldID {
            pendingPlaces[index].place.id = id
        }
    }
}
