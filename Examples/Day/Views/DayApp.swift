import CoreLocation
import HereaboutsJournal
import HereaboutsKit
import SwiftUI

/// Asks for motion and location at the first launch, and then shows the three tabs.
@main
struct DayApp: App {
    private let motion = DeviceMotion()
    private let model: DayModel
    private let visits: VisitListener
    @State private var hasAskedPermission = false
    @Environment(\.scenePhase) private var scenePhase

    init() {
        let journalFile = URL.applicationSupportDirectory.appending(path: "Day/journal.json")
        model = DayModel(motion: motion, journalFile: journalFile)
        visits = VisitListener(model)
    }

    var body: some Scene {
        WindowGroup {
            if hasAskedPermission || motion.authorization != .notAsked {
                TabView {
                    WeekView(model: model).tabItem { Label("Week", systemImage: "chart.bar") }
                    JournalView(model: model).tabItem { Label("Journal", systemImage: "book") }
                    RunView(model: model).tabItem { Label("Run", systemImage: "figure.run") }
                }
                .task(id: model.targetSecondsPerKilometer) { await model.observeWorkout() }
                .task(id: scenePhase) {
                    if scenePhase == .active { await model.refresh() }
                }
            } else {
                Button("Start my journal") {
                    Task {
                        await motion.requestAuthorization()
                        visits.manager.requestAlwaysAuthorization()
                        hasAskedPermission = true
                    }
                }
            }
        }
    }
}
