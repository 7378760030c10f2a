import Foundation

/// Everything that the app and its reader choose. The app supplies it at each launch, so it is not part of the state.
package struct Settings: Equatable, Sendable {
    package var policy: Policy
    package var preferences: Preferences
    /// The most regions to hold. Under 20 leaves the app some of its own.
    package var regionBudget: Int

    package init(
        policy: Policy = Policy(), preferences: Preferences = Preferences(), regionBudget: Int = Region.systemLimit
    ) {
        (self.policy, self.preferences, self.regionBudget) = (policy, preferences, regionBudget)
    }
}
