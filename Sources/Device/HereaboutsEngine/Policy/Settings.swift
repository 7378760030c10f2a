/// Everything that the app and its reader choose about the ``Engine``'s behaviour.
///
/// The app supplies it at each launch, so it is not part of the saved state.
package struct Settings: Equatable, Sendable {
    /// The app's and the publisher's limits on alerts.
    package var policy: Policy
    /// The reader's own choices.
    package var preferences: Preferences
    /// The most geofences that the engine may register. Fewer than the system's 20 leaves the app some of its own.
    package var regionBudget: Int

    package init(
        policy: Policy = Policy(), preferences: Preferences = Preferences(), regionBudget: Int = Region.systemLimit
    ) {
        self.policy = policy
        self.preferences = preferences
        self.regionBudget = regionBudget
    }
}
