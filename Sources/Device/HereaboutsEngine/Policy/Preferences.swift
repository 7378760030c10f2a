import Foundation
import HereaboutsModel

/// What one reader wants more and less of. Letter case does not matter.
public struct Preferences: Hashable, Sendable {
    /// A story with any of these categories is never told.
    public var mutedCategories: Set<String>
    /// Categories and publishers whose stories win over all others at a spot.
    public var favorites: Set<String>
    /// The reader's own quiet hours, which replace the app's and the publisher's. Nil, the default, keeps theirs.
    public var quietHours: Hours?
    /// False is the reader's opt-out: nothing is watched, at this launch or any later one, until it is true again.
    public var wantsAlerts = true
    /// What the reader has agreed to about deals. By default, nothing.
    public var deals = DealConsent()

    /// Creates preferences.
    public init(mutedCategories: Set<String> = [], favorites: Set<String> = []) {
        (self.mutedCategories, self.favorites) = (mutedCategories, favorites)
    }
}
