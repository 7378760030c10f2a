/// The five activities that ``Classifier`` tells apart, in the order of its outputs.
enum ActivityClass: Int, CaseIterable {
    case stationary, walking, running, cycling, automotive

    static let count = allCases.count

    /// Core Motion's flag for this activity.
    var flag: MotionActivity.Flags {
        switch self {
        case .stationary: .stationary
        case .walking: .walking
        case .running: .running
        case .cycling: .cycling
        case .automotive: .automotive
        }
    }
}

/// One number, such as a probability, for each ``ActivityClass``. ``Classifier`` gives one for each five seconds of
/// movement, and ``Smoother`` combines them over time.
///
/// SIMD has no vector of five, so the last three lanes are always zero.
package typealias ActivityVector = SIMD8<Double>

extension ActivityVector {
    init(stationary: Double, walking: Double, running: Double, cycling: Double, automotive: Double) {
        self.init(stationary, walking, running, cycling, automotive, 0, 0, 0)
    }

    subscript(activity: ActivityClass) -> Double { self[activity.rawValue] }

    /// The same proportions, scaled to add up to 1. A vector of zeros stays as it is.
    var normalized: ActivityVector { self / Swift.max(sum(), .leastNormalMagnitude) }

    /// The activity with the highest number. `allCases` is never empty, so the fallback is never used.
    var likeliest: ActivityClass { ActivityClass.allCases.max { self[$0] < self[$1] } ?? .stationary }
}
