/// The numbers with which the ``Planner`` trades noticing more of the places that the reader reaches against waking the
/// app less often. The planner chooses the geofences that wake the app.
///
/// Their values cannot be derived. They were found by trying many combinations on recordings of people's days, and are
/// gathered here so that another search can vary them: measure any change with `make bench`. They are not
/// settings for apps. The engine's other numbers stand beside the rules that use them.
///
/// The *horizon* is the geofence around the phone, which reports an exit. An *entry region* is a geofence that reports
/// an entry: either around a place, or a *tripwire* just beside the phone, whose entry shows that the reader has
/// moved. *Riding* is being in a vehicle or on a bicycle.
struct Tuning: Sendable {
    // MARK: The horizon

    /// How far past the horizon a walker is by the time that the exit is reported: iOS waits until the phone is well
    /// outside the circle, and then takes a while to report it. The horizon ends this far short of the nearest place
    /// that has no entry region.
    var exitLatenessMeters = 130.0

    // MARK: Clearance between the phone and a new entry region

    /// The *clearance* is the gap left between the phone and the edge of a new entry region, so that iOS does not take
    /// the phone to be inside it already. This is the clearance for a reader who is not riding, and has just moved.
    var walkingClearanceMeters = 22.0
    /// The clearance for a rider who has just moved.
    var ridingClearanceMeters = 22.0
    /// What each wake-up that finds the reader in the same spot adds to the clearance.
    var clearanceStepMeters = 25.0

    // MARK: Regions around places

    /// How much wider than its place a walker's region is, to make up for entries being reported late.
    var walkingPaddingMeters = 30.0
    /// A region still counts as covering a place if the place sticks out of it by this much, which is less than the
    /// error in iOS's own idea of the phone's position.
    var coverageSlackMeters = 25.0
    /// How much a place's region may grow so that its neighbours can share it.
    var mergeGrowthMeters = 15.0
    /// How much more that region may grow for each metre that it is from the phone. Far places can share a looser
    /// region, since entering it wakes the app, which then gives them a region each. Sharing lets the regions cover
    /// more places, and so lets the horizon be wider. But a much looser region would also wake the app for riders who
    /// only pass by, and cost more wake-ups than the wider horizon saves.
    var mergeGrowthPerMeter = 0.04

    // MARK: Tripwires

    /// The angle to either side of a place that gets tripwires too, since streets do not run straight at it.
    var tripwireSpreadRadians = 0.7
    /// A registered tripwire this near to where one is wanted is kept instead.
    var tripwireToleranceMeters = 30.0

    // MARK: Riding

    /// The speed, in metres a second, above which a rider is *cruising*: they are not about to get out, and a tripwire
    /// would only report the ride going on.
    var cruisingSpeed = 22.0
    /// A slower rider gets tripwires if at least this many places that could alert are within this distance.
    var riderWatchPlaceCount = 5
    var riderWatchMeters = 300.0
    /// Without Core Motion, it takes two checks to show that a ride is over, so fewer places are worth tripwires.
    var riderWatchPlaceCountWithoutMotion = 1
    /// At cruising speed, a horizon with a smaller radius than this is crossed within seconds, so no entry regions are
    /// registered with it.
    var shortLivedHorizonMeters = 300.0
    /// Regions behind a rider are wasted, so the horizon and the entry regions can be centred ahead of them. That is
    /// tried only if every place within this distance has a region.
    var leastCoverageToLookAheadMeters = 450.0
    /// How far ahead to try centring them, in order, as shares of the horizon's radius.
    var lookAheadShares = [0.8, 0.4]

    // MARK: Pauses in alerts

    /// While alerts are paused, as in quiet hours, the entry regions can be removed to save wake-ups. That is done only
    /// if the pause has longer than this to run.
    var longPauseSeconds = 500.0
    /// A slow walker's progress in a straight line, in metres a second. During a pause, the horizon's radius is this
    /// speed times the time left, so that a walker leaves it, and wakes the app, before the pause ends.
    var pausedWalkingSpeed = 0.5
    /// The speed that takes the place of `pausedWalkingSpeed` when the reader is riding.
    var pausedRidingSpeed = 2.0
}
