import Foundation
import HereaboutsEngine
import HereaboutsGeo

/// The system's region engine. It knows only its own rough position, and reports late, twice, wrongly or never.
package struct RegionMonitor {
    private struct Watched {
        var center: UnitVector
        /// Squared chords, so that each second's tests need no square root.
        var entry: Double
        var exit: Double
        var neighborhood: Double
        var isInside: Bool
        var isInNeighborhood = false
        var crossingSince: Int?
        /// When the last crossing is delivered. The next cannot overtake it.
        var lastDue = 0
    }

    package private(set) var regions: [Region] = []
    /// Whether a new region reports the state that it starts in, as `CLMonitor` does and the classic API does not.
    package var reportsInitialState = false
    /// Nil silences the monitor.
    var delayFactor: Double? = 1

    private let profile: PhoneProfile
    private var watched: [Watched] = []
    private var pending: [(due: Int, region: Region.ID, event: Event)] = []
    private var wander: Wander
    private var dice: Dice
    private(set) var position: UnitVector

    package init(profile: PhoneProfile, at start: UnitVector, dice: Dice) {
        (self.profile, self.dice) = (profile, dice)
        wander = Wander(dice: self.dice.split())
        position = wander.displace(start, sigmaMeters: profile.regionErrorMeters, at: 0)
    }

    package var hasPendingEvents: Bool { !pending.isEmpty }

    /// Replaces a region of the same id, which swallows any crossing of it that is in progress.
    package mutating func add(_ region: Region, at now: Int) {
        remove(region.id)
        let radius = max(region.circle.radiusMeters, profile.leastRadiusMeters)
        let squared = { (meters: Double) in pow(Earth.chord(underMeters: meters), 2) }
        let center = UnitVector(region.circle.center)
        let isInside = center.squaredChord(to: position) <= squared(radius)
        regions.append(region)
        watched.append(
            Watched(
                center: center, entry: squared(radius), exit: squared(radius + profile.exitCushionMeters),
                neighborhood: squared(radius + 1000), isInside: isInside))
        if reportsInitialState { schedule(regions.count - 1, isEntry: isInside, after: 3, now) }
    }

    package mutating func remove(_ id: Region.ID) {
        guard let index = regions.firstIndex(where: { $0.id == id }) else { return }
        regions.remove(at: index)
        watched.remove(at: index)
        pending.removeAll { $0.region == id }
    }

    /// Moves on to the next second, and returns the events that are due in it.
    package mutating func advance(to now: Int, truth: UnitVector) -> [Event] {
        position = wander.displace(truth, sigmaMeters: profile.regionErrorMeters, at: now)
        for index in watched.indices {
            let distance = watched[index].center.squaredChord(to: position)
            if (watched[index].center.squaredChord(to: truth) <= watched[index].neighborhood)
                != watched[index].isInNeighborhood
            {
                passNeighborhood(of: index, now)
            }
            let isInside = watched[index].isInside
            guard isInside ? distance > watched[index].exit : distance <= watched[index].entry else {
                watched[index].crossingSince = nil
                continue
            }
            let since = watched[index].crossingSince ?? now
            watched[index].crossingSince = since
            if now - since >= (isInside ? profile.secondsOutsideToExit : profile.secondsInsideToEnter) {
                cross(index, now)
            }
        }
        guard pending.contains(where: { $0.due <= now }) else { return [] }
        defer { pending.removeAll { $0.due <= now } }
        return pending.filter { $0.due <= now }.map(\.event)
    }

    /// A pass starts on coming within 1 km of a region, or on its being registered within 1 km.
    private mutating func passNeighborhood(of index: Int, _ now: Int) {
        watched[index].isInNeighborhood.toggle()
        guard watched[index].isInNeighborhood, !watched[index].isInside, dice.chance(profile.falseEntryRate) else {
            return
        }
        schedule(index, isEntry: true, after: dice.seconds(profile.entryDelay), now)
    }

    private mutating func cross(_ index: Int, _ now: Int) {
        watched[index].isInside.toggle()
        watched[index].crossingSince = nil
        if !watched[index].isInside {
            let stall = dice.chance(profile.veryLateExitRate) ? dice.uniform(1800...10_800) : 0
            schedule(index, isEntry: false, after: dice.seconds(profile.exitDelay) + stall, now)
        } else if !dice.chance(profile.lostEntryRate) {
            schedule(index, isEntry: true, after: dice.seconds(profile.entryDelay), now)
        }
    }

    private mutating func schedule(_ index: Int, isEntry: Bool, after seconds: Double, _ now: Int) {
        guard let delayFactor else { return }
        let (region, due) = (regions[index], max(now + Int((seconds * delayFactor).rounded()), watched[index].lastDue))
        watched[index].lastDue = due
        guard isEntry ? region.reportsEntry : region.reportsExit else { return }
        for copy in 0..<(dice.chance(profile.duplicateRate) ? dice.pick(profile.duplicateCopies) : 1) {
            pending.append((due + copy, region.id, isEntry ? .entered(region.id) : .exited(region.id)))
        }
    }
}
