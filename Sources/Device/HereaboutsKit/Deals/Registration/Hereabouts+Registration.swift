import Foundation
import HereaboutsModel

// Gives `InstallRegistrar` the facts that the server needs in order to push deals to this phone.
extension Hereabouts: InstallRegistrarDelegate {
    var isReadyForDeviceToken: Bool {
        isStarted && isEngineRunning
    }

    func requestDeviceToken() {
        platform.registerForPushes()
    }

    func makeRegistrationBuilder() -> RegistrationBuilder? {
        // During a check, the position and the travel are about to change.
        guard let options = configuration.deals, let engine = runtime.engine, !engine.state.isChecking else {
            return nil
        }
        // The config says whether the phone is near enough to any story to report where it is.
        guard let publisherConfig = runtime.publisherConfig else { return nil }
        return RegistrationBuilder(
            options: options, engine: engine, coverage: publisherConfig.coverage, notebook: notebook.contents,
            timeZone: platform.clock.timeZone, now: platform.clock.now)
    }

    func serverDidPushDeal(_ dealID: String, sent: Date) {
        receive(.dealPushed(story: dealID, sent: sent))
    }
}
