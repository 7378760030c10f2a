import Foundation
import HereaboutsGeo
import HereaboutsImport
import HereaboutsModel
import HereaboutsTesting

/// What an import makes of a file, before any database.
struct Reading {
    var stories: [Story] = []
    var doubts: [Doubt] = []
    var problems: [String] = []
    /// The problems that cost a row.
    var rejectedCount = 0

    init(_ text: String, _ edit: (inout ImportOptions) -> Void = { _ in }) throws {
        try self.init(Data(text.utf8), edit)
    }

    init(_ data: Data, _ edit: (inout ImportOptions) -> Void = { _ in }) throws {
        var options = ImportOptions()
        edit(&options)
        let plan = try ImportPlan([Records(name: "file", data: data, options: options)], options: options)
        try plan.requireLocations()
        problems = plan.problems.map(\.error.description)
        rejectedCount = plan.problems.count { $0.kind == .rejected }
        for index in 0..<plan.storyCount {
            let (story, rejected) = plan.story(at: index) { _ in }
            stories += [story?.story].compactMap { $0 }
            doubts += story?.pending.map(\.doubt) ?? []
            rejectedCount += rejected.count
            problems += (rejected + (story?.notes ?? [])).map(\.description)
        }
    }

    var points: [Coordinate] { stories.flatMap(\.places).map(\.area.bounds.center) }
    var isHome: Bool { points.count == 1 && points[0].distance(to: .home) < 1 && problems.isEmpty && doubts.isEmpty }
}
