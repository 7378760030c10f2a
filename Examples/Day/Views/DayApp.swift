import CoreLocation
import HereaboutsJournal
import HereaboutsKit
import SwiftUI

@main
struct DayApp: App {
    private let motion = DeviceMotion()
    private let model: DayModel
    private let visits: VisitListener
    @State private var isAsked = false
    @Environment(\.scenePhase) private var phase

    init() {
        model = DayModel(motion: motion, file: URL.applicationSupportDirectory.appending(path: "Day/journal.json"))
        visits = VisitListener(model)
    }

    var body: some Scene {
        WindowGroup {
            if isAsked || motion.authorization != .notAsked {
                TabView {
                    WeekView(model: model).tabItem { Label("Week", systemImage: "chart.bar") }
                    JournalView(model: model).tabItem { Label("Journal", systemImage: "book") }
                    RunView(model: model).tabItem { Label("Run", systemImage: "figure.run") }
                }
                .task(id: model.targetSeconds) { await model.followRun() }
                .task(id: phase) { if phase == .active { await model.refresh() } }
            } else {
                Button("Start my journal") {
                    Task {
                        await motion.requestAuthorization()
                        visits.manager.requestAlwaysAuthorization()
                        isAsked = true
                    }
                }
            }
        }
    }
}

/// iOS's visits cost almost no energy, and are enough for a journal.
@MainActor
final class VisitListener: NSObject, @preconcurrency CLLocationManagerDelegate {
    let manager = CLLocationManager()
    private let model: DayModel

    init(_ model: DayModel) {
        self.model = model
        super.init()
        manager.delegate = self
        manager.startMonitoringVisits()
    }

    func locationManager(_ manager: CLLocationManager, didVisit visit: CLVisit) {
        let point = Coordinate(latitude: visit.coordinate.latitude, longitude: visit.coordinate.longitude)
        model.edit { $0.addVisit(at: point, arrival: visit.arrivalDate, departure: visit.departureDate) }
    }
}
