import Foundation
import HereaboutsGeo

/// Converts a distance on the ground to a squared chord. The *chord* is the straight line through the Earth between the
/// two ends of the distance, measured on a globe of radius 1.
///
/// The simulated services compare distances every second. Comparing `UnitVector.squaredChord(to:)` with this gives the
/// same answer as comparing metres, and needs no square root or trigonometry.
func squaredChord(ofMeters meters: Double) -> Double {
    pow(Earth.chord(underMeters: meters), 2)
}
