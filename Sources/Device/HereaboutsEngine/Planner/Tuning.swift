/// The numbers with which the ``Planner`` trades catching more places against waking the app less often.
///
/// These have no value that reasoning gives. They were found by a search on recorded days, and are gathered here so
/// that another search can vary them: see `docs/benchmarks.md` before changing one. They are not settings for apps. The
/// engine's other numbers stand beside the rules that use them.
///
/// The *horizon* is the geofence around the phone, which reports an exit. An *entry region* is a geofence that reports
/// an entry: either around a place, or a *tripwire* just beside the phone. *Riding* is being in a vehicle or on a
/// bicycle.
struct Tuning: Sendable {
    // MARK: The horizon

    /// How far past the horizon a walker is by the time that the exit is reported: the system's cushion, and then its
    /// delay. The horizon ends this far short of the first place that has no region.
    var exitLatenessMeters = 130.0

    // MARK: Clearance between the phone and a new entry region

    /// The clearance for a reader who is not riding, and has just moved.
    var walkingClearanceMeters = 40.0
    /// The clearance for a rider who has just moved.
    var ridingClearanceMeters = 22.0
    /// What each wake-up that finds the reader in the same spot adds to the clearance.
    var clearanceStepMeters = 25.0

    // MARK: Regions around places

    /// How much wider than its place a walker's region is, to make up for entries being reported late.
    var walkingPaddingMeters = 35.0
    /// A region may fall this far short of a place that it stands for, which is less than the system's own error.
    var coverageSlackMeters = 25.0
    /// How much a place's region may grow so that its neighbours can share it.
    var mergeGrowthMeters = 15.0
    /// How much more it may grow for each metre that it is from the phone. Far places can share a looser region, since
    /// entering it wakes the app to plan them one by one. A much looser one would catch passing traffic, and cost more
    /// wake-ups than the wider horizon saves.
    var mergeGrowthPerMeter = 0.04

    // MARK: Tripwires

    /// The angle to either side of a place that gets tripwires too, since streets do not run straight at it.
    var tripwireSpreadRadians = 0.7
    /// A registered tripwire this near to where one is wanted is kept instead.
    var tripwireToleranceMeters = 30.0

    // MARK: Riding

    /// The speed, in metres a second, above which nobody is about to get out, and a tripwire would only report the ride
    /// going on.
    var cruisingSpeed = 10.0
    /// At cruising speed, a horizon with a smaller radius than this is crossed within seconds, so it is watched alone.
    var shortLivedHorizonMeters = 300.0
    /// A rider's plan is centred ahead of them only if the regions cover places further out than this.
    var leastCoverageToLookAheadMeters = 450.0
    /// How far ahead to try centring it, in order, as shares of the horizon's radius.
    var lookAheadShares = [0.8, 0.4]

    // MARK: Pauses in alerts

    /// A pause with less than this to run is not worth taking the entry regions down for.
    var longPauseSeconds = 500.0
    /// The metres a second that a slow walk is taken to gain during a pause. The horizon is as wide as that takes the
    /// reader, so that the app wakes before the pause ends.
    var pausedWalkingSpeed = 0.5
    /// The same, for a slow ride.
    var pausedRidingSpeed = 2.0
}
