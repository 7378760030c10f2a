import Foundation
import HereaboutsImport
import HereaboutsModel
import HereaboutsStore
import HereaboutsText
import HereaboutsWire

/// A story as the gate has let it through. Only the gate can make one, and ``EditTransaction`` stores nothing else, so
/// no write can go round the gate.
package struct AdmittedStory: Sendable {
    package let encoded: EncodedStory
    package let safeguards: Safeguards
    /// Why the story is not published, although the write asked for that. Nil if the write got what it asked for.
    package let objection: String?
    /// The places that will not alert, because of a no-alert area.
    package let silenced: [SilencedPlace]

    fileprivate init(_ encoded: EncodedStory, _ safeguards: Safeguards, objection: String?, silenced: [SilencedPlace]) {
        self.encoded = encoded
        self.safeguards = safeguards
        self.objection = objection
        self.silenced = silenced
    }
}

/// The one set of checks between any write and the public. It writes nothing, so a dry run can use it too.
///
/// The gate records what a person's edit decides, and holds every other write to those decisions. A story that may not
/// be published is stored as a draft, with a note that says why.
package struct StoryGate: Sendable {
    /// What a write asks for.
    package struct Proposal {
        package var story: Story
        /// Nil keeps the story's status, and makes a new story a draft.
        package var status: StoryRecord.Status?
        package var safeguards: Safeguards
        /// Whether the story came from a file or a site, and so may be much older than its publication here.
        let isImported: Bool

        package init(story: Story, status: StoryRecord.Status?, safeguards: Safeguards, isImported: Bool) {
            self.story = story
            self.status = status
            self.safeguards = safeguards
            self.isImported = isImported
        }
    }

    package let sensitiveCategories: CategoryMatcher
    package internal(set) var areas: [NoAlertArea]
    package let now: Date
    /// The name of whoever is writing.
    private let author: String

    /// The gate under the site's present settings and no-alert areas.
    package init(_ connection: Connection, at now: Date, author: String = "") throws {
        sensitiveCategories = CategoryMatcher(try connection.site.settings().sensitiveCategories)
        areas = try connection.noAlertAreas.all()
        self.now = now
        self.author = author
    }

    /// Decides the status and safeguards that a write ends with. Throws a `FieldError` if the story passes a limit.
    ///
    /// - Parameter old: The stored story. Nil if the story is new.
    package func admit(_ proposal: Proposal, over old: StoryRecord?, by writer: Writer) throws -> AdmittedStory {
        var story = proposal.story
        var status = proposal.status ?? old?.status ?? .draft
        var safeguards = try recordDecisions(in: proposal, over: old, by: writer)

        let objection = status == .published ? objection(to: story, safeguards) : nil
        if let objection {
            // A refused attempt to publish does not cancel an earlier takedown.
            safeguards.wasTakenDown = proposal.safeguards.wasTakenDown
            // A story that an import withdrew becomes a draft when its source brings it back. Others stay withdrawn.
            let staysWithdrawn = old?.status == .withdrawn && (safeguards.wasTakenDown || writer == .bulkEdit)
            status = staysWithdrawn ? .withdrawn : .draft
            safeguards.note = objection
        } else if status == .published {
            safeguards.note = nil
            safeguards.wasTakenDown = false
        } else if safeguards.note != nil {
            // The cause of the note may have been mended since.
            safeguards.note = self.objection(to: story, safeguards)
        }

        if status == .published, !proposal.isImported, writer != .rollback {
            story.published = try publicationDate(of: story, over: old)
        }
        let silenced = areas.silencedPlaces(of: story)
        let encoded = try EncodedStory(story, as: status, silencing: silenced)
        return AdmittedStory(encoded, safeguards, objection: objection, silenced: status == .withdrawn ? [] : silenced)
    }

    /// The first of some categories that a person would have to confirm before a story is published in it, or nil.
    ///
    /// - Parameter stored: The story that is being edited, if any. While it is published, its approvals count.
    package func categoryToConfirm(among categories: [String], editing stored: StoryRecord?) -> String? {
        guard let stored, stored.status == .published else {
            return unapprovedCategory(among: categories, Safeguards())
        }
        return unapprovedCategory(among: categories, stored.safeguards)
    }

    /// The proposal's safeguards, with whatever its writer decides by making it.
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

    /// Why the story may not be published, in words that can follow "since". Nil if it may be.
    private func objection(to story: Story, _ safeguards: Safeguards) -> String? {
        if let category = unapprovedCategory(among: story.categories, safeguards) {
            return "a story in \(category.quoted) must be published by itself"
        }
        if let problem = safeguards.sourceProblem, !safeguards.isSourceProblemApproved { return problem }
        if let objection = safeguards.objectionToRemovedContents(of: story) { return objection }
        return safeguards.wasTakenDown ? "an editor took it down" : nil
    }

    /// The first sensitive category that no person has published the story in.
    private func unapprovedCategory(among categories: [String], _ safeguards: Safeguards) -> String? {
        categories.first { category in
            sensitiveCategories.matches(category)
                && !safeguards.approvedCategories.contains { $0.searchable == category.searchable }
        }
    }

    /// The date of a story that is written on this site, which is when readers can first see it.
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
