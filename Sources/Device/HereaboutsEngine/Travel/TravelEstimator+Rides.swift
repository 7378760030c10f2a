import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsText

// Finds the signs that the reader is on a ride, in a vehicle or on a bicycle, and keeps the latest in `lastRide`. There
// are three: Core Motion says so, the reader covered more ground than their steps explain, or a fix (a location
// reading) reports too high a speed. Sustained walking afterwards ends the ride. The same signs tell `stepDoubt` when
// that "walking" may be a bicycle's.
//
// A *span* is a period in which Core Motion reported one kind of activity, such as walking or stationary.
extension TravelEstimator {
    // Every speed below is in metres a second. The top speeds allow for the noise in a fix.

    /// The top speed on foot when Core Motion reports no steps.
    static let topSpeedWithoutSteps = 2.5
    /// The top speed at one fix while Core Motion reports walking.
    private static let topWalkingSpeed = 3.2
    /// A very brisk walk. The estimator doubts that the reader is walking after a single faster fix, until there is a
    /// second to compare it with.
    static let briskWalkingSpeed = 2.8
    /// Few walkers average more than this in a straight line between two fixes.
    static let hurryingAverageSpeed = 1.7
    /// Steps at speed are false if the reader has also averaged more than this over the recent fixes, errors and all.
    private static let falseStepsAverageSpeed = 2.6
    /// Core Motion calls short spells of a scooter ride `automotive`. A spell of this long is a real vehicle.
    private static let sureVehicleSeconds = 60.0
    static let topRunningSpeed = 6.5
    static let topCyclingSpeed = 12.0
    /// Noise seldom makes two fixes in a row too fast, so the limit is lower for a pair: two fixes that both exceed
    /// this share of the top speed show a ride.
    private static let topSpeedShareForTwoFixes = 0.8

    /// Among tall buildings, a walker's fixes show bursts of up to this speed.
    private static let topBurstSpeed = 7.0
    /// With no Core Motion to vouch for steps, only a burst up to this speed is forgiven.
    private static let topBurstSpeedWithoutMotion = 5.0
    /// It is forgiven only after this long with no sign of a ride, at an average speed in this range.
    private static let establishedWalkSeconds = 100.0
    private static let walkingAverageSpeeds = 0.5...1.9

    /// For this long after Core Motion last said cycling, a fast fix is taken to be the same bicycle ride.
    private static let cyclingMemorySeconds = 60.0

    mutating func updateLastRide(from evidence: TravelEvidence) {
        for span in evidence.spans where span.kind.isRiding {
            noteRide(at: span.end, isCycling: span.kind == .cycling)
            if span.kind == .cycling {
                stepDoubt.noteFalseSteps(at: span.end)
            } else if span.seconds >= Self.sureVehicleSeconds {
                stepDoubt.noteVehicle(at: span.end)
            }
        }
        noteRideIfTooFar(evidence)
        noteRideIfTooFast(evidence)
        endRideIfWalkedSince(evidence)
    }

    /// Records a sign of a ride, unless `lastRide` is later. If two signs have the same time, a vehicle wins over a
    /// bicycle.
    mutating func noteRide(at time: Date, isCycling: Bool) {
        let isLater = time > (lastRide?.time ?? .distantPast)
        let overrulesCycling = time == lastRide?.time && lastRide?.isCycling == true && !isCycling
        if isLater || overrulesCycling {
            lastRide = Ride(time: time, isCycling: isCycling)
        }
    }

    private mutating func endRideIfWalkedSince(_ evidence: TravelEvidence) {
        guard let ride = lastRide, let walk = evidence.lastSpanOnFoot else { return }

        // Steps that ended soon after the sign of a ride may only be Core Motion being slow to notice that the
        // ride had begun.
        let outlastedSign = walk.end.since(ride.time) >= TravelEvidence.motionLagSeconds
        guard outlastedSign, walk.isSustainedWalking else { return }

        guard !stepDoubt.isTooSoonToEnd(rideAt: ride.time, now: evidence.now) else { return }
        lastRide?.isOver = true
    }

    // MARK: Speed

    private mutating func noteRideIfTooFast(_ evidence: TravelEvidence) {
        // An average over the ground is no sign of the present speed. `noteRideIfTooFar` weighs that ground.
        guard evidence.hasOwnSpeed || evidence.previousSpeed != nil, let speed = evidence.smoothedSpeed else { return }
        guard Self.isTooFastOnFoot(speed, previousSpeed: evidence.previousSpeed, gait: evidence.recentGait) else {
            return
        }

        if isBurstDuringWalk(speed, evidence) {
            stepDoubt.noteHurry(at: evidence.now)
            return
        }

        let isCycling = speed < Self.topCyclingSpeed && Self.wasJustCycling(evidence)
        noteRide(at: evidence.now, isCycling: isCycling)

        guard evidence.recentGait != nil else { return }
        // A walker's fixes show a burst of speed now and then. A rider also covers the ground.
        let hasCoveredGround = (recentFixes.averageSpeed ?? 0) > Self.falseStepsAverageSpeed
        if hasCoveredGround || stepDoubt.hadFalseSteps(inRideAt: evidence.now) {
            stepDoubt.noteFalseSteps(at: evidence.now)
        } else {
            stepDoubt.noteHurry(at: evidence.now)
        }
    }

    /// Whether a speed that is too high for a walker is more likely an error in the fixes than a ride. Alerts then
    /// wait only until the fixes show a walker's pace again.
    private func isBurstDuringWalk(_ speed: Double, _ evidence: TravelEvidence) -> Bool {
        let averageSpeed = recentFixes.averageSpeed ?? .infinity

        if evidence.currentActivity == .unknown {
            guard speed < Self.topBurstSpeedWithoutMotion, let slowStretch else { return false }
            let hasWalkedLong = evidence.now.since(slowStretch.firstFix.time) > Self.establishedWalkSeconds
            return hasWalkedLong && Self.walkingAverageSpeeds.contains(averageSpeed)
        }

        guard speed < Self.topBurstSpeed, !stepDoubt.hadFalseSteps(inRideAt: evidence.now) else { return false }
        guard let span = evidence.spans.last, span.kind == .walking, span.isSustainedWalking else { return false }
        // Just after a vehicle, the average speed is still mostly the vehicle's.
        if stepDoubt.isJustAfterVehicle(at: evidence.now) { return true }

        let isOnRide = lastRide?.isOver == false
        return !isOnRide && averageSpeed < Self.hurryingAverageSpeed
    }

    /// `gait` is walking or running, or nil if Core Motion reports no steps.
    private static func isTooFastOnFoot(_ speed: Double, previousSpeed: Double?, gait: ActivityLog.Kind?) -> Bool {
        guard let gait else { return speed > topSpeedWithoutSteps }

        let topSpeed = gait == .running ? topRunningSpeed : topWalkingSpeed
        let slowerOfTwoFixes = min(speed, previousSpeed ?? 0)
        return speed > topSpeed || slowerOfTwoFixes > topSpeedShareForTwoFixes * topSpeed
    }

    /// Whether Core Motion lately reported cycling. Nothing else makes a ride count as a bicycle's, since speed alone
    /// cannot tell a cyclist from someone who has walked to a car and driven off.
    private static func wasJustCycling(_ evidence: TravelEvidence) -> Bool {
        guard let lastRidingSpan = evidence.spans.last(where: \.kind.isRiding) else { return false }
        return lastRidingSpan.kind == .cycling && evidence.now.since(lastRidingSpan.end) < cyclingMemorySeconds
    }
}
