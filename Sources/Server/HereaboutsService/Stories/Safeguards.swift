import Foundation
import HereaboutsModel
import HereaboutsText

/// What people have decided about a story, and what still waits for their decision. ``StoryGate`` enforces it.
///
/// Its JSON is a stored format, in the database and in exports.
struct Safeguards: Equatable, Sendable, JSONConvertible {
    private static let mostWordsInNote = 5

    /// The categories that the story had when a person last chose to publish it.
    var approvedCategories: [String] = []
    /// Whether an editor withdrew, deleted or unpublished it, and none has published it since.
    var wasTakenDown = false
    /// Words, and addresses of links and images, that a person took out. Only a person can publish them again.
    var removedWords: Set<String> = []
    /// The ids of places that a person took out. Only a person can publish them again.
    var removedPlaces: Set<String> = []
    /// The name of the person, or the key, that last edited or deleted it.
    var lastEditor: String?
    /// Why its source's row is not fit to publish, such as an embargo with no time zone.
    private(set) var sourceProblem: String?
    /// Whether a person has published it in spite of that problem.
    var isSourceProblemApproved = false
    /// Why the gate kept it from being published.
    var note: String?
    /// The fields in which an editor's value stands against a newer one from the source.
    var conflicts: [Conflict] = []

    init() {}

    /// For a new story that may be one of several others under a new id.
    init(inheritedFrom others: [Safeguards]) {
        wasTakenDown = others.contains(where: \.wasTakenDown)
        removedWords = others.reduce(into: []) { $0.formUnion($1.removedWords) }
    }

    init(_ fields: JSONFields) throws(FieldError) {
        try fields.update(&approvedCategories, "approved_categories", .list(of: .string))
        try fields.update(&wasTakenDown, "taken_down", .bool)
        removedWords = Set(try fields.optional("removed_words", .list(of: .string)) ?? [])
        removedPlaces = Set(try fields.optional("removed_places", .list(of: .string)) ?? [])
        lastEditor = try fields.optional("last_editor", .string)
        sourceProblem = try fields.optional("source_problem", .string)
        try fields.update(&isSourceProblemApproved, "source_problem_approved", .bool)
        note = try fields.optional("note", .string)
        conflicts = try fields.each("conflicts") { _, conflict throws(FieldError) in try Conflict(conflict) }
    }

    /// Reads a column that is null when there are none.
    init(stored text: String?) throws {
        self =
            try text.map { try Safeguards(JSONFields(JSONValue(parsing: $0, file: "a story's safeguards"))) }
            ?? Safeguards()
    }

    var json: JSONValue {
        [
            "approved_categories": approvedCategories.isEmpty ? nil : approvedCategories,
            "taken_down": wasTakenDown ? true : nil,
            "removed_words": removedWords.isEmpty ? nil : removedWords.sorted(),
            "removed_places": removedPlaces.isEmpty ? nil : removedPlaces.sorted(),
            "last_editor": lastEditor,
            "source_problem": sourceProblem,
            "source_problem_approved": isSourceProblemApproved ? true : nil,
            "note": note,
            "conflicts": conflicts.isEmpty ? nil : conflicts,
        ]
    }

    var stored: String? { self == Safeguards() ? nil : json.line }

    /// Saving a story untouched is no change, whoever does it.
    func differInSubstance(from other: Safeguards) -> Bool {
        var other = other
        other.lastEditor = lastEditor
        return self != other
    }

    /// Records what a person took out of a story, and forgets what they put back.
    mutating func recordEdit(from old: Story, to new: Story) {
        removedWords.formUnion(old.words.subtracting(new.words))
        removedWords.subtract(new.words.subtracting(old.words))
        removedPlaces.formUnion(old.placeIDs.subtracting(new.placeIDs))
        removedPlaces.subtract(new.placeIDs.subtracting(old.placeIDs))
    }

    /// Allows the words and places that a story has, although a person once took them out.
    mutating func allowContents(of story: Story) {
        removedWords.subtract(story.words)
        removedPlaces.subtract(story.placeIDs)
    }

    /// What a story has that a person took out of it, as a reason not to publish it. Nil if it has nothing of the kind.
    func removedContents(of story: Story) -> String? {
        if !removedWords.isEmpty {
            let words = removedWords.intersection(story.words).sorted().prefix(Self.mostWordsInNote)
            if !words.isEmpty {
                return "it has words that were taken out of it: " + words.map(\.quoted).joined(separator: ", ")
            }
        }
        let place = story.places.first { removedPlaces.contains($0.id) }
        return place.map { "it has a place that was taken out of it: \($0.id.quoted)" }
    }

    /// A person's approval was of the earlier problem, and does not pass to another.
    mutating func setSourceProblem(_ problem: String?) {
        guard problem != sourceProblem else { return }
        sourceProblem = problem
        isSourceProblemApproved = false
    }
}

/// A field in which an editor's value stays until a person chooses between it and the source's.
struct Conflict: Hashable, Sendable, JSONConvertible {
    /// As the story's JSON names it.
    let field: String
    /// Nil for a field of the story itself.
    let placeID: String?

    var json: JSONValue { ["field": field, "place": placeID] }
}

extension Conflict {
    init(_ fields: JSONFields) throws(FieldError) {
        self.init(field: try fields.required("field", .string), placeID: try fields.optional("place", .string))
    }
}
