import Foundation

/// A list of what editors have decided, from which it follows what the public may see.
///
/// ``RandomNewsroom`` fills it, and ``PublicRouteTests`` holds the server to it. It shares no code with the server.
struct EditorialDecisions {
    enum Decision: Equatable {
        case imported(isPublishing: Bool)
        /// A person published this one story. `isSensitive` says whether it had a sensitive category at the time.
        case published(id: String, isSensitive: Bool)
        case publishedInBulk(ids: [String])
        /// A person withdrew or deleted the story.
        case tookDown(id: String)
        /// A person took the child's name out of the story's text.
        case removedName(id: String)
        case embargoed(id: String, until: Date)
        /// This has no bearing on what is public, but can be undone like any other change.
        case changedPriorities
        case undid(revision: Int)
    }

    struct Entry {
        /// The number that the server gave the change.
        let revision: Int
        let decision: Decision
    }

    /// Every decision, oldest first, including those that have been undone.
    private(set) var entries: [Entry] = []

    /// Adds a decision, unless its revision is no newer than the last.
    mutating func add(_ decision: Decision, revision: Int) {
        let lastRevision = entries.last?.revision ?? 0
        guard revision > lastRevision else { return }
        entries.append(Entry(revision: revision, decision: decision))
    }

    /// The decisions that have not been undone, newest first. An undo that has itself been undone has no effect.
    private var inForce: [Decision] {
        var undoneRevisions: Set<Int> = []
        var decisions: [Decision] = []
        for entry in entries.reversed() where !undoneRevisions.contains(entry.revision) {
            if case .undid(let revision) = entry.decision {
                undoneRevisions.insert(revision)
            }
            decisions.append(entry.decision)
        }
        return decisions
    }

    /// Whether a person has taken the story down, and no person has published it since. An import does not count.
    func isTakenDown(_ id: String) -> Bool {
        for decision in inForce {
            switch decision {
            case .tookDown(id): return true
            case .published(id, _): return false
            case .publishedInBulk(let ids) where ids.contains(id): return false
            default: continue
            }
        }
        return false
    }

    /// Whether a person has ever published this one story while it was sensitive, even if that was later undone.
    func wasPublishedWhileSensitive(_ id: String) -> Bool {
        entries.contains { $0.decision == .published(id: id, isSensitive: true) }
    }

    func hasHadNameRemoved(_ id: String) -> Bool {
        inForce.contains(.removedName(id: id))
    }

    func isEmbargoed(_ id: String, at now: Date) -> Bool {
        inForce.contains { decision in
            guard case .embargoed(id, let end) = decision else { return false }
            return now < end
        }
    }
}
