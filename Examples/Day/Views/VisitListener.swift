import CoreLocation
import HereaboutsJournal
import HereaboutsKit

/// Adds each visit that iOS reports to the journal. Visits cost almost no energy, and are enough for a journal.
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
        model.editJournal { journal in
            journal.addVisit(at: point, arrival: visit.arrivalDate, departure: visit.departureDate)
        }
    }
}
