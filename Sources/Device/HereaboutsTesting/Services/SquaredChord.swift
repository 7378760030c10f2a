import Foundation
import HereaboutsGeo

/// Returns the square of the straight line between two points on the unit sphere that are a distance apart on the
/// ground.
///
/// The simulated services compare distances every second. Comparing `UnitVector.squaredChord(to:)` with this gives the
/// same answer as comparing metres, and needs no square root or trigonometry.
func squaredChord(ofMeters meters: Double) -> Double {
    pow(Earth.chord(underMeters: meters), 2)
}
