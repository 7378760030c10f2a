import Foundation
import HereaboutsGeo
import HereaboutsModel

// Sizes the horizon: the geofence around the phone whose exit wakes the app before the reader can reach a place that
// has no geofence of its own. A wider horizon saves wake-ups, and a tighter one notices movement sooner.
extension Planner {
    // MARK: Limits

    static let largestHorizonMeters = 10_000.0
    private static let smallestHorizonMeters = 5.0
    /// The radius is at least this many times the fix's error, so that the phone is very likely inside.
    private static let leastRadiusPerMeterOfError = 1.5
    /// How far past a circle the system lets the phone go before it counts as an exit.
    private static let exitCushionMeters = 100.0

    // MARK: While stories may be told

    /// A walker who is nearer than this to a place gets a tight horizon, which makes up for an entry that is lost.
    private static let approachingMeters = 200.0
    /// The least radius for any reader who is not about to get out inside a place.
    private static let usualSmallestHorizonMeters = 25.0
    /// Above this many metres a second, a reader is not about to get out.
    private static let passingSpeed = 4.0

    /// The largest radius whose exit is reported before the reader reaches a place that has no region.
    func safeHorizonRadius(for layout: Layout) -> Double {
        layout.allocator.coveredMeters - tuning.exitLatenessMeters
    }

    func horizon(for layout: Layout, metersToNearestPlace: Double) -> PlannedRegion {
        var circle = GeoCircle(center: layout.center, radiusMeters: safeHorizonRadius(for: layout))

        let isWalkingOn = !isRiding && situation.idleChecks == 0
        if isWalkingOn, metersToNearestPlace < Self.approachingMeters {
            circle.radiusMeters = min(circle.radiusMeters, metersToNearestPlace - Self.exitCushionMeters)
        }

        // A reader who is slow inside an untold place may get out there and go only a few steps, so only they may have
        // a horizon that is tighter than usual.
        let isOutsideAllPlaces = metersToNearestPlace > 0
        let isPassingThrough = (situation.fix.speed ?? 0) > Self.passingSpeed
        if isOutsideAllPlaces || isPassingThrough {
            circle.radiusMeters = max(circle.radiusMeters, Self.usualSmallestHorizonMeters)
        }

        if let metersToLeave = situation.metersToLeave {
            circle = centeredOnPhone(within: circle, largestRadius: metersToLeave - Self.exitCushionMeters)
        }
        if let largestRadius = situation.largestHorizonMeters {
            circle = centeredOnPhone(within: circle, largestRadius: largestRadius)
        }
        return horizonRegion(closeTo: circle)
    }

    /// The widest circle around the phone that fits inside another, up to a limit.
    private func centeredOnPhone(within circle: GeoCircle, largestRadius: Double) -> GeoCircle {
        let fittingRadius = circle.radiusMeters - circle.center.distance(to: here)
        return GeoCircle(center: here, radiusMeters: min(fittingRadius, largestRadius))
    }

    // MARK: While alerts are paused

    /// Where the entry regions cover places this far out, they wake the app so seldom that taking them down would save
    /// next to nothing.
    private static let sparseCoverageMeters = 700.0
    /// Someone who has settled may stay until after a short pause, and their setting off must then wake the app. So
    /// their entry regions are taken down only for a pause that is longer than this.
    private static let longPauseWhenSettledSeconds = 3600.0
    private static let largestPausedHorizonMeters = 5000.0

    /// Whether alerts are paused for so long, among places so dense, that the layout's entry regions would only wake
    /// the app for nothing.
    func isWorthWatchingOnlyHorizon(pausedSeconds: TimeInterval, instead layout: Layout) -> Bool {
        let hasSettled = isStayingPut && situation.travel != .inVehicle
        let longPauseSeconds = hasSettled ? Self.longPauseWhenSettledSeconds : tuning.longPauseSeconds
        return pausedSeconds > longPauseSeconds && layout.allocator.coveredMeters < Self.sparseCoverageMeters
    }

    /// A horizon that even a slow journey crosses before the pause ends, or that reaches almost to the nearest place if
    /// that is further.
    func horizonDuringPause(ofSeconds seconds: TimeInterval, metersToNearestPlace: Double) -> PlannedRegion {
        let movingSpeed = isRiding ? tuning.pausedRidingSpeed : tuning.pausedWalkingSpeed
        let speed = isStayingPut ? 0 : movingSpeed
        let journeyMeters = min(speed * seconds, Self.largestPausedHorizonMeters)
        let placeFreeMeters = min(metersToNearestPlace, Self.sparseCoverageMeters) - tuning.exitLatenessMeters

        var radius = max(placeFreeMeters, journeyMeters)
        if let largestRadius = situation.largestHorizonMeters { radius = min(radius, largestRadius) }
        return horizonRegion(closeTo: GeoCircle(center: here, radiusMeters: radius))
    }

    private var isStayingPut: Bool { situation.travel == .still || situation.idleChecks > 0 }

    // MARK: Keeping the registered horizon

    /// A registered horizon is kept only if it sticks out of the wanted one by no more than this.
    private static let largestOverhangMeters = 20.0
    /// It must also leave the phone at least this share of the room that the wanted one would.
    private static let leastShareOfRoom = 0.4

    /// The circle with its radius brought within limits, or the horizon that is registered already if that will do.
    private func horizonRegion(closeTo circle: GeoCircle) -> PlannedRegion {
        let smallestForFix = Self.leastRadiusPerMeterOfError * situation.fix.accuracyMeters
        let smallestRadius = max(Self.smallestHorizonMeters, smallestForFix)
        let radius = max(min(circle.radiusMeters, Self.largestHorizonMeters), smallestRadius)
        let wanted = GeoCircle(center: circle.center, radiusMeters: radius)

        let kept = armedRegions.first { region in region.role == .horizon && canKeep(region.circle, for: wanted) }
        return PlannedRegion(role: .horizon, circle: kept?.circle ?? wanted)
    }

    private func canKeep(_ registered: GeoCircle, for wanted: GeoCircle) -> Bool {
        let overhang = registered.center.distance(to: wanted.center) + registered.radiusMeters - wanted.radiusMeters
        guard overhang <= Self.largestOverhangMeters else { return false }

        let registeredRoom = -registered.edgeDistance(from: here)
        let wantedRoom = -wanted.edgeDistance(from: here)
        return registeredRoom >= Self.leastShareOfRoom * wantedRoom
    }
}
