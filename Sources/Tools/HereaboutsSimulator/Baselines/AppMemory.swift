import Foundation
import HereaboutsEngine
import HereaboutsGeo
import HereaboutsKit
import HereaboutsTesting

/// What an app keeps from one launch to the next. Every baseline gets the same stories and the same policy as we do.
final class AppMemory {
    let library: Library
    let settings: Settings
    var log: [Step] = []

    /// For the baselines that judge fixes as we do.
    var judge = Judge()
    /// For those that alert on the system's word.
    var ledger = Ledger()
    var lastFetch: Coordinate?

    init(library: Library, settings: Settings) {
        (self.library, self.settings) = (library, settings)
    }
}
