import Foundation

/// The Earth as this module models it: a sphere.
///
/// A *chord* is the straight line between two ``UnitVector``s, through the Earth. Its length is in Earth radii, so it
/// runs from 0 to 2. It grows with the distance along the ground and needs no trigonometry, so searches compare chords
/// and convert only the result. The labels `overChord` and `underMeters` picture the ground as arching over its chord.
@usableFromInline package enum Earth {
    /// The mean radius, as the International Union of Geodesy and Geophysics defines it. It is computed because a
    /// stored property cannot be `@inlinable`.
    @inlinable package static var radiusMeters: Double { 6_371_008.8 }

    /// The distance along the ground between the two ends of a chord of the given length.
    @inlinable package static func meters(overChord chord: Double) -> Double {
        // Rounding can make a chord slightly longer than 2, for which `asin` would give NaN.
        2 * radiusMeters * asin(min(chord / 2, 1))
    }

    /// The length of the chord between two points that are the given distance apart along the ground.
    package static func chord(underMeters meters: Double) -> Double {
        // No two points are more than half a turn apart.
        let angle = min(meters / radiusMeters, .pi)
        return 2 * sin(angle / 2)
    }
}

extension Double {
    /// This angle in degrees, converted to radians.
    var degreesToRadians: Double { self * .pi / 180 }

    /// This angle in radians, converted to degrees.
    var radiansToDegrees: Double { self * 180 / .pi }
}
