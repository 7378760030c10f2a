import Foundation
import HereaboutsImport
import HereaboutsModel
import HereaboutsText

/// Who is behind a write. It decides how much of the write the gate takes on trust.
package enum Writer: Sendable {
    /// Someone who is editing this one story, in the editor or through the API. Turning it to published is their decision.
    case person
    /// The same, and they have chosen to publish it as it now is, although it may be published already.
    case personPublishing
    /// An editor who is acting on many stories at once, and has not read each.
    case bulkEdit
    /// An import, a followed site, the geocoder, or the consequence of some other change.
    case automatic
    /// An undo or a restore, which puts back an earlier version.
    case rollback
}

/// A story as the gate has let it through. Only the gate can make one, and ``Edit/store(_:over:origin:updated:)`` takes
/// nothing else, so no write can go round it.
struct AdmittedStory: Sendable {
    let encoded: EncodedStory
    let safeguards: Safeguards
    /// Why it is not published, although the write asked for that.
    let objection: String?
    let silenced: [SilencedPlace]

    fileprivate init(_ encoded: EncodedStory, _ safeguards: Safeguards, objection: String?, silenced: [SilencedPlace]) {
        self.encoded = encoded
        self.safeguards = safeguards
        self.objection = objection
        self.silenced = silenced
    }
}

/// The one set of checks between any write and the public. It has no database, so a dry run can use it too.
///
/// It records what a person's edit decides, and holds every other write to those decisions. A story that may not be
/// published is stored as a draft, with a note that says why.
struct StoryGate: Sendable {
    /// What a write asks for.
    struct Proposal {
        var story: Story
        /// Nil keeps the story's status, and makes a new story a draft.
        var status: StoryRecord.Status?
        var safeguards = Safeguards()
        /// Whether the story came from a file or a site, and so may be much older than its publication here.
        var isImported: Bool
    }

    let sensitiveCategories: CategoryMatcher
    let areas: [NoAlertArea]
    let now: Date
    /// The name of whoever is writing.
    let author: String

    /// Throws a `FieldError` if the story passes a limit.
    func admit(_ proposal: Proposal, over old: StoryRecord?, by writer: Writer) throws -> AdmittedStory {
        var story = proposal.story
        var status = proposal.status ?? old?.status ?? .draft
        var safeguards = try recordDecisions(in: proposal, over: old, by: writer)

        let objection = status == .published ? objection(to: story, safeguards) : nil
        if let objection {
            // A refused attempt to publish does not cancel an earlier takedown.
            safeguards.wasTakenDown = proposal.safeguards.wasTakenDown
            // A story that an import withdrew becomes a draft when its source brings it back. Any other stays withdrawn.
            let staysWithdrawn = old?.status == .withdrawn && (safeguards.wasTakenDown || writer == .bulkEdit)
            status = staysWithdrawn ? .withdrawn : .draft
            safeguards.note = objection
        } else if status == .published {
            safeguards.note = nil
            safeguards.wasTakenDown = false
        } else if safeguards.note != nil {
            // The cause may have been mended since.
            safeguards.note = self.objection(to: story, safeguards)
        }
        if status == .published, !proposal.isImported, writer != .rollback {
            story.published = try publicationDate(of: story, over: old)
        }

        let silenced = areas.silencedPlaces(of: story)
        return AdmittedStory(
            try EncodedStory(story, as: status, silencing: silenced), safeguards, objection: objection,
            silenced: status == .withdrawn ? [] : silenced)
    }

    private func recordDecisions(in proposal: Proposal, over old: StoryRecord?, by writer: Writer) throws -> Safeguards
    {
        var safeguards = proposal.safeguards
        switch writer {
        case .automatic, .rollback:
            break
        case .bulkEdit:
            safeguards.lastEditor = author
            if let status = proposal.status { safeguards.wasTakenDown = status != .published }
            if !safeguards.removedWords.isEmpty, let old {
                // The only words that a bulk edit adds are those of a category, which the editor has typed.
                safeguards.removedWords.subtract(try proposal.story.words.subtracting(old.story.words))
            }
        case .person, .personPublishing:
            safeguards.lastEditor = author
            if let old { safeguards.recordEdit(from: try old.story, to: proposal.story) }
            // Saving a draft as a draft takes nothing down.
            let isUnpublishing = proposal.status == .draft && old?.status == .published
            if isUnpublishing || proposal.status == .withdrawn { safeguards.wasTakenDown = true }

            let endsPublished = (proposal.status ?? old?.status) == .published
            let choosesToPublish = writer == .personPublishing || old?.status != .published
            if endsPublished, choosesToPublish {
                safeguards.allowContents(of: proposal.story)
                safeguards.approvedCategories = proposal.story.categories
                safeguards.isSourceProblemApproved = safeguards.sourceProblem != nil
                safeguards.wasTakenDown = false
            }
        }
        return safeguards
    }

    /// Why the story may not be published. The words follow "since".
    private func objection(to story: Story, _ safeguards: Safeguards) -> String? {
        if let category = unapprovedCategory(of: story, safeguards) {
            return "a story in \(category.quoted) must be published by itself"
        }
        if let problem = safeguards.sourceProblem, !safeguards.isSourceProblemApproved { return problem }
        if let removed = safeguards.removedContents(of: story) { return removed }
        return safeguards.wasTakenDown ? "an editor took it down" : nil
    }

    /// A sensitive category that no person has published the story in.
    func unapprovedCategory(of story: Story, _ safeguards: Safeguards) -> String? {
        story.categories.first { category in
            sensitiveCategories.matches(category)
                && !safeguards.approvedCategories.contains { $0.searchable == category.searchable }
        }
    }

    /// A story that is written here is dated when readers can first see it.
    private func publicationDate(of story: Story, over old: StoryRecord?) throws -> Date? {
        let firstVisible = max(now, story.schedule.start ?? now)
        guard let earlier = try old?.story else { return story.published ?? firstVisible }
        guard let date = story.published ?? earlier.published else {
            return old?.status == .published ? nil : firstVisible
        }
        // A date that came from an embargo moves with that embargo, until it has passed.
        let followsEmbargo = date > now && date == earlier.published && date == earlier.schedule.start
        return followsEmbargo ? firstVisible : date
    }
}
