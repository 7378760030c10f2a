import HereaboutsKit
import SwiftUI
import UserNotifications

/// Makes the SDK and every screen's model at launch, and hands the models to the views through the environment.
@main
struct ReaderApp: App {
    @UIApplicationDelegateAdaptor(PushDelegate.self) private var pushDelegate
    private let app: AppModel
    private let deals: DealsModel
    private let onboarding: OnboardingModel
    private let nearby: NearbyModel
    private let walk: WalkModel
    private let tours: ToursModel
    private let settings: SettingsModel
    private let debug: DebugModel

    init() {
        let brand = Brand(info: Bundle.main.infoDictionary ?? [:])
        let app = AppModel(brand: brand, hereabouts: Hereabouts(brand.configuration))
        let nearby = NearbyModel(app)
        let walk = WalkModel(app)
        self.app = app
        self.nearby = nearby
        self.walk = walk
        deals = DealsModel(app, nearby: nearby)
        onboarding = OnboardingModel(app)
        tours = ToursModel(app, nearby: nearby, walk: walk)
        settings = SettingsModel(app, nearby: nearby)
        debug = DebugModel(app, nearby: nearby)

        // Taps on alerts, and pushes, reach the SDK through these two delegates.
        UNUserNotificationCenter.current().delegate = app.hereabouts.notificationDelegate
        PushDelegate.hereabouts = app.hereabouts
    }

    var body: some Scene {
        WindowGroup {
            RootView(app: app)
                .environment(app)
                .environment(onboarding)
                .environment(nearby)
                .environment(walk)
                .environment(tours)
                .environment(settings)
                .environment(debug)
                .environment(deals)
                .tint(app.brand.color.map { Color(red: $0.red, green: $0.green, blue: $0.blue) })
        }
    }
}
