import Foundation
import HereaboutsModel
import HereaboutsMotion
import Testing

@testable import DayModels

/// The model of the Day example, on a simulated accelerometer.
@MainActor @Suite struct DayTests {
    private let folder: Scratch
    /// One short walk, twenty minutes after noon.
    private let motion = AccelerometerMotion(Body(rate: 15).gap(1200).walk(50).rest(10))
    private let nextDay = Date.noon + 86_400

    init() throws {
        folder = try Scratch()
    }

    private var journalFile: URL { folder["journal"] }

    private func launch() -> DayModel {
        var calendar = Calendar(identifier: .gregorian)
        calendar.timeZone = .gmt
        return DayModel(motion: motion, journalFile: journalFile, calendar: calendar)
    }

    private func addVisitAtNoon(to model: DayModel) {
        model.editJournal { $0.addVisit(at: .home, arrival: .noon, departure: .noon + 3600) }
    }

    @Test func theWeekShowsStepsOnlyOnTheDayOfTheWalk() async {
        let model = launch()
        await model.refresh(at: nextDay)

        let daysWithAWalk = model.stepsByDay.map { $0.count > 80 }
        #expect(daysWithAWalk == [false, false, false, false, false, true, false])
    }

    @Test func theJournalOutlastsTheAppAndGainsTheDaysSteps() async throws {
        addVisitAtNoon(to: launch())

        let relaunched = launch()
        await relaunched.refresh(at: nextDay)

        let yesterday = try #require(relaunched.stepsByDay.dropLast().last)
        #expect(relaunched.journalDays.map(\.steps) == [yesterday.count])
        #expect(relaunched.errorMessage == nil)
    }

    @Test func aRefusedPermissionIsShownAsAnError() async {
        motion.authorization = .denied
        let model = launch()
        await model.observeSteps()

        #expect(model.errorMessage == MotionError.notAuthorized.description)
    }

    @Test func erasingTheJournalDeletesItsFile() throws {
        let model = launch()
        addVisitAtNoon(to: model)
        try #require(FileManager.default.fileExists(atPath: journalFile.path))

        model.eraseJournal()

        #expect(!FileManager.default.fileExists(atPath: journalFile.path))
        #expect(model.errorMessage == nil)
    }
}
