import Foundation
import HereaboutsEngine
import HereaboutsGeo
import HereaboutsKit
import HereaboutsTesting

/// What outlasts the process of a simulated app, as its files would on a real phone.
///
/// The simulated phone may kill the app and launch a new instance at any time. ``Simulation`` makes one of these for
/// each run, and hands it to every instance. Each strategy uses only the parts that it needs.
final class AppMemory {
    /// The stories, which are the same for every strategy.
    let library: Library
    /// The settings, and so the policy on when to alert, which are the same for every strategy.
    let settings: Settings

    /// Every event that our own engine has handled, for the record of the run.
    var log: [Step] = []
    /// The engine's rules for arrival and travel, with their state. ``GPSApp`` and ``PollingApp`` use it.
    var judge = Judge()
    /// Which stories have been told, and when. ``HereApp`` and ``BubbleApp`` use it.
    var ledger = Ledger()
    /// Where ``BubbleApp`` last asked its server for places.
    var lastFetchPosition: Coordinate?

    init(library: Library, settings: Settings) {
        self.library = library
        self.settings = settings
    }
}
