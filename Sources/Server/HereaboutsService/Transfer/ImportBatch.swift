import Foundation
import HereaboutsModel
import HereaboutsStore

/// What some files hold, checked and ready to be written in one transaction.
package struct ImportBatch {
    private struct Origin {
        var file: String
        var row: Int
        var status: StoryRecord.Status?
        var updated: Date?
    }

    package private(set) var stories: [Story] = []
    package private(set) var problems: [InputError] = []
    package private(set) var (created, changed, unchanged) = (0, 0, 0)
    private let isPublishing: Bool
    private var origins: [Origin] = []
    private var positions: [String: Int] = [:]
    private var settings: [(Edit) throws -> Void] = []

    package init(publishing: Bool) {
        isPublishing = publishing
    }

    /// Whether some stories came with no status.
    package var makesDrafts: Bool { origins.contains { $0.status == nil } }

    package mutating func add(_ list: PlaceList, from file: String) {
        let first = problems.count
        problems += list.warnings
        for (story, row) in zip(list.stories, list.rows) {
            add(story, Origin(file: file, row: row, status: isPublishing ? .published : nil))
        }
        problems[first...].sort { $0.row ?? 0 < $1.row ?? 0 }
    }

    /// An export keeps its statuses, so that restoring one never publishes a draft.
    package mutating func add(_ item: Archive.Item, from file: String, row: Int) throws(InputError) {
        let count = problems.count
        switch item {
        case .story(let story, let status, let updated):
            add(story, Origin(file: file, row: row, status: status, updated: updated))
        case .setting(let save): settings.append(save)
        }
        // Only part of an export would be a silent loss.
        if problems.count > count { throw problems[count] }
    }

    /// - Parameter progress: Told of each further share of the work.
    package mutating func write(to database: Database, at now: Date, progress: (Double) -> Void) throws {
        try database.edit(at: now) { edit in
            for save in settings { try save(edit) }
            for (story, origin) in zip(stories, origins) {
                do {
                    let staysDown = try origin.updated == nil && edit.connection.story(story.id)?.status == .withdrawn
                    switch try edit.save(story, as: staysDown ? nil : origin.status, updated: origin.updated) {
                    case .created: created += 1
                    case .changed: changed += 1
                    case .unchanged: unchanged += 1
                    }
                } catch let error as FieldError {
                    problems.append(InputError(file: origin.file, row: origin.row, error.description))
                }
                progress(1 / Double(stories.count))
            }
        }
    }

    private mutating func add(_ story: Story, _ origin: Origin) {
        do throws(FieldError) {
            try story.checkLimits()
            // Only a story with several places or a wide one can take too much room, and that is costly to find out.
            if story.places.count > 1 || story.places.first?.area.bounds.radiusMeters ?? 0 > 10_000 {
                _ = try Listing.all(of: story)
            }
            if let earlier = positions[story.id].map({ origins[$0] }) {
                throw FieldError("story \(story.id.quoted) is also in \(earlier.file), row \(earlier.row)")
            }
        } catch {
            return problems.append(InputError(file: origin.file, row: origin.row, error.description))
        }
        positions[story.id] = stories.count
        stories.append(story)
        origins.append(origin)
    }
}
