import Foundation
import HereaboutsKit
import Observation

/// Consent to deals, favourite retailers, and the deals nearby.
@MainActor @Observable
final class DealsModel {
    private(set) var redeemed: Set<String> = []
    private let app: AppModel
    private let nearby: NearbyModel

    init(_ app: AppModel, nearby: NearbyModel) {
        (self.app, self.nearby) = (app, nearby)
    }

    var isOffered: Bool { app.hereabouts.configuration.deals != nil }
    var installID: String? { app.hereabouts.installID }
    var deals: [Story] { consent.wantsDeals ? nearby.stories.map(\.story).filter(\.isDeal) : [] }

    /// Turning deals off takes back the rest too, so that turning them on again shares nothing unasked.
    var consent: DealConsent {
        get { app.preferences.deals }
        set { app.changePreferences { $0.deals = newValue.wantsDeals ? newValue : DealConsent() } }
    }

    var retailers: [String] {
        Set((deals + app.history.map(\.story).filter(\.isDeal)).compactMap(\.publisher) + app.preferences.favorites)
            .sorted()
    }

    subscript(favors retailer: String) -> Bool {
        get { app.preferences.favorites.contains(retailer) }
        set {
            app.changePreferences {
                $0.favorites = $0.favorites.subtracting([retailer]).union(newValue ? [retailer] : [])
            }
        }
    }

    func redeem(_ deal: Story) {
        redeemed.insert(deal.id)
        app.hereabouts.markRedeemed(deal)
    }
}
