import HereaboutsModel
import HereaboutsText
import HereaboutsWire

// What a person or a program can ask for one story.
//
// A program that writes through the API usually speaks for a person. It cannot when it has not seen what somebody else
// did to the story: when it makes one that they deleted, or overwrites one that they edited.
extension EditTransaction {
    /// Makes a story. If somebody else deleted one with its id, the new one is held until a person publishes it.
    ///
    /// - Parameter owner: The id of the account that is making it, or empty for a key.
    package func create(_ story: Story, as status: StoryRecord.Status, owner: String) throws {
        guard try connection.stories.record(id: story.id) == nil else { throw StoryError.idTaken }
        guard let deleted = try connection.deletedStories.story(id: story.id), wasEditedByAnother(deleted.safeguards)
        else {
            try save(story, as: status, by: .person, owner: owner)
            return
        }
        var safeguards = deleted.safeguards
        safeguards.conflicts = []
        let origin = StoryRecord.Origin(owner: owner)
        try write(story, as: status, by: .automatic, over: nil, origin: origin, safeguards: safeguards)
        try forgetDeletion(of: story.id)
    }

    /// Replaces a story. Throws if the writer has not read somebody else's edit, and would undo a part of it that
    /// protects someone.
    ///
    /// - Parameters:
    ///   - status: Nil keeps the story's status.
    ///   - hasReadStored: False if the writer replaces whatever version is there.
    ///   - approvesCategories: Whether the writer has confirmed the story's sensitive categories.
    package func replace(
        _ old: StoryRecord, with story: Story, as status: StoryRecord.Status?, hasReadStored: Bool,
        approvesCategories: Bool
    ) throws {
        if hasReadStored || !wasEditedByAnother(old.safeguards) {
            try save(story, as: status, by: approvesCategories ? .personPublishing : .person)
            return
        }
        if let cause = try old.safeguards.objectionToRemovedContents(of: story) ?? liftedLimit(of: old, by: story) {
            throw StoryError.editedSince(cause: cause)
        }
        var safeguards = old.safeguards
        if approvesCategories { safeguards.approvedCategories = story.categories }
        try write(story, as: status, by: .automatic, over: old, origin: old.originAfterEdit, safeguards: safeguards)
    }

    /// Publishes a story as it is, by a person's decision.
    package func publish(_ record: StoryRecord) throws {
        let story = try record.story
        label.summary = "Published \(story.title.quoted)"
        try save(story, as: .published, by: .personPublishing)
    }

    /// Takes a story down, by a person's decision.
    package func withdraw(_ record: StoryRecord) throws {
        let story = try record.story
        label.summary = "Withdrew \(story.title.quoted)"
        try save(story, as: .withdrawn, by: .person)
    }

    /// Whether a story's last edit was by someone other than the author of this one.
    private func wasEditedByAnother(_ safeguards: Safeguards) -> Bool {
        guard let lastEditor = safeguards.lastEditor else { return safeguards.wasTakenDown }
        return lastEditor != label.author
    }

    /// Names an embargo, an end or a sensitive category that others gave the stored story and that `story` lacks.
    /// Nil if it has them all.
    private func liftedLimit(of old: StoryRecord, by story: Story) throws -> String? {
        let current = try StoryVersion(old)
        let takedowns = LaterTakedowns(from: try versionBeforeOthersEdits(to: current), to: current)
        let limited = takedowns.limitsApplied(to: story, sensitiveCategories: try gate.sensitiveCategories)
        if limited.categories != story.categories { return "this would remove a sensitive category" }
        if let embargo = limited.schedule.start, embargo != story.schedule.start, embargo > now {
            return "this would bring its start forward"
        }
        return limited.schedule.end == story.schedule.end ? nil : "this would put off its end"
    }

    /// The story just before anybody else first changed it. If somebody else made it, all of its limits are theirs.
    private func versionBeforeOthersEdits(to current: StoryVersion) throws -> StoryVersion {
        let firstByAnother = try connection.history.entries(of: current.story.id).first { entry in
            try connection.history.change(revision: entry.revision)?.label.author != label.author
        }
        if let before = firstByAnother?.before { return before }
        var withoutLimits = current
        withoutLimits.story.schedule = Schedule()
        withoutLimits.story.categories = []
        return withoutLimits
    }
}
