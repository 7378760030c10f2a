import Foundation
import HereaboutsModel
import HereaboutsMotion
import Testing

@testable import DayModels

@MainActor @Suite struct DayTests {
    @Test func theWeekAndTheJournalComeFromAnySourceAndOutlastTheApp() async throws {
        let (folder, motion) = (try Scratch(), AccelerometerMotion(Body(rate: 15).gap(1200).walk(50).rest(10)))
        var calendar = Calendar(identifier: .gregorian)
        calendar.timeZone = .gmt
        DayModel(motion: motion, file: folder["journal"]).edit {
            $0.addVisit(at: .home, arrival: .noon, departure: .noon + 3600)
        }
        let model = DayModel(motion: motion, file: folder["journal"], calendar: calendar)
        await model.refresh(at: .noon + 86_400)
        #expect(model.week.map { $0.count > 80 } == [false, false, false, false, false, true, false])
        #expect(model.days.map(\.steps) == [model.week[5].count] && model.problem == nil)
        motion.authorization = .denied
        await model.followSteps()
        model.erase()
        #expect(
            model.problem == MotionError.notAuthorized.description
                && !FileManager.default.fileExists(atPath: folder["journal"].path))
    }
}
