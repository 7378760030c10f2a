import Foundation
import HereaboutsService
import HereaboutsStories
import HereaboutsText

struct Undo: Command {
    private static let force = Option(
        "--force",
        summary: "Go ahead although some of its stories have been changed since. What was taken down since stays down.")

    static let help = Help(
        name: "undo", synopsis: "CHANGE [OPTIONS]", summary: "Take back an import or another change",
        details: "CHANGE is the number that import printed. Undoing is a change too, and can be undone.",
        options: Storage.options + [force], examples: ["hereabouts undo 12"])

    private let storage: Storage
    private let revision: Int
    private let isForced: Bool

    init(_ arguments: Arguments) throws(UsageError) {
        let missing = "undo needs the number of a change."
        guard let revision = Int(try arguments.onlyOperand(or: missing)) else { throw UsageError(missing) }
        (storage, self.revision, isForced) = (try Storage(arguments), revision, arguments.has(Self.force))
    }

    func run() throws {
        do {
            let (report, undoing) = try storage.open(creating: false).edit(at: Date(), as: Change.Label(.undo)) {
                (try $0.undo(revision, isForced: isForced), $0.takenRevision)
            }
            let stories = report.restored == 1 ? "story" : "stories"
            try Console.print("Put \(report.restored) \(stories) back. That is change \(undoing ?? 0).")
            if report.keptDown > 0 {
                try Console.print("Stories that were taken down later, and stay down: \(report.keptDown).")
            }
            for explanation in report.silenced { Console.note("Note: \(explanation).") }
        } catch let error as StoryError {
            var message = error.description
            if case .changedSince = error { message += ". Add --force to go ahead" }
            throw InputError(file: storage.name, message)
        }
    }
}
