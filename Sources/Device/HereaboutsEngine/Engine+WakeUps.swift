import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsText

// The events with which iOS wakes a suspended app: a geofence (region) was crossed, the phone moved significantly, or a
// visit began or ended. None proves where the reader is. Each is at most a reason for a check, which takes a fix.
//
// The horizon is the region around the phone, whose exit wakes the app.
extension Engine {
    /// About how far off the position that comes with a significant change is.
    private static let significantChangeErrorMeters = 150.0
    /// A significant change is ignored only if it is this much further inside the horizon than its error.
    private static let horizonSafetyMeters = 100.0
    /// A significant change this soon after a trusted fix is ignored.
    private static let significantChangeCooldownSeconds = 40.0

    mutating func handleCrossing(ofRegion id: Region.ID, at now: Date) -> [Effect] {
        // Any other region belongs to the rest of the app.
        guard id.hasPrefix(Region.idPrefix) else { return [] }

        if let region = state.registered.markFired(id) {
            return beginCheck(confirming: region.role == .place ? [region] : [], at: now)
        }

        // The event is a repeat, or its region has been replaced. It adds nothing while the last fix is recent and a
        // horizon is in place.
        let needsCheck = secondsSinceLastFix(at: now) > FixFilter.oldestSeconds || !state.registered.hasArmedHorizon
        return needsCheck ? beginCheck(at: now) : []
    }

    /// The system refused a region, so from now on the planner keeps to as many as it accepted.
    mutating func handleFailure(ofRegion id: Region.ID, at now: Date) -> [Effect] {
        guard state.registered.contains(id) else { return [] }

        state.registered.remove(id)
        state.observedRegionLimit = state.regions.count
        return replan(at: now)
    }

    mutating func handleSignificantChange(to roughFix: Fix, at now: Date) -> [Effect] {
        guard isWorthChecking(significantChangeTo: roughFix, at: now) else { return [] }
        return beginCheck(fallbackFix: roughFix, at: now)
    }

    /// The end of a visit matters only if there is no horizon to report that the reader has moved on.
    mutating func handleVisit(isArrival: Bool, at now: Date) -> [Effect] {
        guard isArrival || !state.registered.hasArmedHorizon else { return [] }
        return beginCheck(at: now)
    }

    /// A significant change is not worth the energy of a fix if the regions will wake the app in time anyway.
    private func isWorthChecking(significantChangeTo roughFix: Fix, at now: Date) -> Bool {
        guard let horizon = state.registered.armedHorizon else { return true }
        guard roughFix.isFresh(at: now) else { return false }
        guard secondsSinceLastFix(at: now) >= Self.significantChangeCooldownSeconds else { return false }

        if needsPlaceRegionsBack(at: now) { return true }

        // The app is awake anyway, so a walker close to a place gets a second chance against a late or lost entry.
        let isNearEntryRegion = state.registered.armed.contains { region in
            region.reportsEntry
                && region.circle.edgeDistance(from: roughFix.coordinate) < Self.significantChangeErrorMeters
        }
        if isNearEntryRegion, state.travel != .inVehicle { return true }

        let metersInsideHorizon = -horizon.circle.edgeDistance(from: roughFix.coordinate)
        return metersInsideHorizon <= Self.significantChangeErrorMeters + Self.horizonSafetyMeters
    }

    /// Whether only the horizon is watched because alerts are paused, and that pause is over or nearly so.
    private func needsPlaceRegionsBack(at now: Date) -> Bool {
        let watchesOnlyHorizon = state.regions.count == 1
        guard watchesOnlyHorizon, let pause = state.status.pause else { return false }
        return pause.until.since(now) < tuning.longPauseSeconds
    }

    /// Infinity if there has been no trusted fix.
    private func secondsSinceLastFix(at now: Date) -> TimeInterval {
        guard let fix = state.lastFix else { return .infinity }
        return now.since(fix.time)
    }
}
