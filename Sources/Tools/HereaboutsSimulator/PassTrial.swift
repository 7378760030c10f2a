import Foundation
import HereaboutsEngine
import HereaboutsGeo
import HereaboutsTesting

/// Straight passes through the middle of a 100 m region, to compare the simulated phone with field studies.
///
/// False entries, duplicates and the very late exits are left out. Positions are medians at delivery, in metres past
/// the centre.
package struct PassTrial: Sendable {
    package let deliveredShare: Double
    package let entryMeters: Double
    /// Of the entries delivered, the share that came while the phone was truly in the region.
    package let insideShare: Double
    package let exitMeters: Double

    package init(profile: PhoneProfile, speed: Double, passes: Int, seed: UInt64 = 1) {
        var (profile, dice) = (profile, Dice(seed: seed))
        (profile.falseEntryRate, profile.duplicateRate, profile.veryLateExitRate) = (0, 0, 0)
        let results = (0..<passes).map { _ in Self.pass(profile, speed: speed, dice: dice.split()) }
        let (entries, exits) = (results.compactMap(\.entry).sorted(), results.compactMap(\.exit).sorted())
        deliveredShare = Double(entries.count) / Double(passes)
        insideShare = Double(entries.count { abs($0) <= 100 }) / Double(entries.count)
        entryMeters = entries.isEmpty ? .nan : entries[entries.count / 2]
        exitMeters = exits.isEmpty ? .nan : exits[exits.count / 2]
    }

    private static func pass(_ profile: PhoneProfile, speed: Double, dice: Dice) -> (entry: Double?, exit: Double?) {
        let circle = GeoCircle(center: Coordinate(latitude: 0, longitude: 0))
        let (frame, start) = (TangentFrame(at: circle.center), -700.0)
        var monitor = RegionMonitor(profile: profile, at: frame.point(north: 0, east: start), dice: dice)
        monitor.add(Region(id: "entry", .place, circle), at: 0)
        monitor.add(Region(id: "exit", .horizon, circle), at: 0)
        var (entry, exit, second, meters) = (Double?.none, Double?.none, 0, start)
        while meters < 1200 || monitor.hasPendingEvents {
            second += 1
            meters = start + speed * Double(second)
            for event in monitor.advance(to: second, truth: frame.point(north: 0, east: meters)) {
                if case .entered = event { entry = entry ?? meters } else { exit = exit ?? meters }
            }
        }
        return (entry, exit)
    }
}
