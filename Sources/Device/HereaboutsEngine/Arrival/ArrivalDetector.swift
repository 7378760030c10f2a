import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsText

/// Works out which places the reader is at, and when they arrive and leave. The ``Judge``, which decides whether to
/// alert them to a place's story, gives it each fix (location reading) that it trusts.
///
/// Arriving takes one fix inside a place or within a small margin of it. It begins a ``Stay``: one unbroken period at
/// that place. Leaving takes fixes that are clearly outside for a while, or one that is far away, so that a position
/// that jitters on the edge makes one stay and not many.
struct ArrivalDetector: Equatable, Sendable {
    /// A place that a fix is at.
    struct CurrentPlace {
        var place: Catalog.Index
        /// The position of the place's stay in ``ArrivalDetector/stays``. It is valid only until the next fix, which
        /// may remove stays from that array.
        var stayIndex: Int
    }

    /// What one fix showed.
    struct Observation {
        var arrivals: [PlaceKey] = []
        var endedStays: [Stay] = []
        /// The places that this very fix is at, the one that it is deepest in first.
        var currentPlaces: [CurrentPlace] = []
    }

    /// A fix this far outside a place still counts as at it. This allows for a phone's usual error, and for the width
    /// of a street.
    static let marginMeters = 30.0
    /// A place with a smaller radius than this gets a margin that is smaller in proportion, since whoever drew it
    /// wanted precision.
    private static let fullMarginRadiusMeters = 100.0
    /// A fix with no more error than this comes from a GPS that has warmed up.
    static let goodFixErrorMeters = 15.0
    /// A fix whose stated error is no more than this is treated as exact. A less accurate one must be deeper inside.
    fileprivate static let forgivenErrorMeters = 10.0
    /// How much deeper, for each further metre of error. It is over 1 because a third of all fixes are further out than
    /// they state.
    private static let penaltyPerMeterOfError = 1.25
    /// A Wi-Fi position states this error, but is truly about as good as a GPS fix that states 30 m. So no fix up to
    /// this error has a greater penalty than `wifiPenaltyMeters`.
    private static let wifiErrorMeters = 65.0
    private static let wifiPenaltyMeters = 30.0
    /// While good fixes come each second, the margin is smaller by this share. A reader who is on their way in will be
    /// seen a moment later anyway, whereas one who stays just outside has many chances of a wrong fix.
    private static let streamingMarginCut = 1.0 / 3
    /// Fixes that are at most this far apart in time come from a running GPS.
    private static let streamingIntervalSeconds = 2.0

    /// A fix is clearly outside a place when its distance from the edge is more than `marginMeters` + `leavingMeters` +
    /// the fix's own error.
    private static let leavingMeters = 35.0
    /// A stay ends when fixes have been clearly outside for this long.
    private static let leavingSeconds = 20.0
    /// A single fix this far from where the reader was last seen ends a stay at once.
    private static let farAwayMeters = 500.0
    /// A reader who was seen outside, and is next seen at the place more than this much later, has left and returned.
    /// The old stay ends, and a new one may begin.
    private static let returnSeconds = 300.0
    /// Where several stories apply at one spot, only the best may get an alert, and the others are *outranked* for the
    /// rest of the stay. But someone who lives in a large place, such as a district, may never end their stay. So an
    /// outranked story gets another chance once the reader is this far from where it lost.
    private static let newSpotMeters = 500.0

    /// The stays that have not ended.
    var stays: [Stay] = []

    /// How far outside a place a fix may be and still count as at it.
    static func marginMeters(for bounds: GeoCircle) -> Double {
        min(marginMeters, marginMeters * bounds.radiusMeters / fullMarginRadiusMeters)
    }

    /// Ends and begins stays according to a fix. `previous` is the trusted fix before it.
    mutating func observe(_ fix: Fix, after previous: Fix?, in catalog: Catalog) -> Observation {
        // The search finds every place that the fix is not clearly outside. Those are the *nearby* places.
        let searchMeters = Self.marginMeters + Self.leavingMeters + fix.accuracyMeters
        let nearby = Array(catalog.nearest(to: fix.coordinate, within: searchMeters))
        let nearbyKeys = nearby.map { catalog.key(of: $0.item) }

        var observation = Observation()
        observation.endedStays = updateStays(with: fix, nearbyKeys: Set(nearbyKeys))

        // The index of each stay, by its place's key. If two stays had the same key, the first would be used.
        let existingStayIndexes = Dictionary(zip(stays.map(\.key), stays.indices)) { first, _ in first }
        let isStreaming = Self.isStreaming(fix, after: previous)
        var handledKeys: Set<PlaceKey> = []
        for (match, key) in zip(nearby, nearbyKeys) {
            // The match's item is the place's index in the catalogue.
            let place = match.item
            let bounds = catalog.bounds(of: place)
            // A stay that has begun keeps the whole margin.
            let isStricter = isStreaming && existingStayIndexes[key] == nil
            let cutMeters = isStricter ? Self.streamingMarginCut * Self.marginMeters(for: bounds) : 0
            guard Self.isAtPlace(fix, edgeDistance: match.edgeDistance + cutMeters, bounds: bounds) else { continue }
            // A story may have two places with the same id. They have the same key, and so share one stay.
            guard handledKeys.insert(key).inserted else { continue }

            if let stayIndex = existingStayIndexes[key] {
                observation.currentPlaces.append(CurrentPlace(place: place, stayIndex: stayIndex))
                continue
            }

            // With the smaller margin, the previous fix may seem to have been at the place although it began no stay.
            let wasInside = !isStreaming && Self.wasAlreadyInside(catalog.area(of: place), previous: previous)
            stays.append(Stay(key: key, start: fix.time, wasAlreadyInside: wasInside, lastPosition: fix.coordinate))
            observation.arrivals.append(key)
            observation.currentPlaces.append(CurrentPlace(place: place, stayIndex: stays.count - 1))
        }
        return observation
    }

    /// After the clock is set back, keeps the stays, but moves any start that is now in the future back to `now`, and
    /// restarts the timing of any departure.
    mutating func rewind(to now: Date) {
        for index in stays.indices {
            stays[index].start = min(stays[index].start, now)
            stays[index].outsideSince = nil
        }
    }

    /// Whether this is the second of two good fixes from a running GPS.
    private static func isStreaming(_ fix: Fix, after previous: Fix?) -> Bool {
        guard let previous, fix.time.since(previous.time) <= streamingIntervalSeconds else { return false }
        return max(fix.accuracyMeters, previous.accuracyMeters) <= goodFixErrorMeters
    }

    /// Updates every stay with a fix, and removes and returns those that have ended.
    private mutating func updateStays(with fix: Fix, nearbyKeys: Set<PlaceKey>) -> [Stay] {
        var continuing: [Stay] = []
        var ended: [Stay] = []
        for var stay in stays {
            let isNearby = nearbyKeys.contains(stay.key)
            let hasEnded = Self.hasEnded(stay, at: fix, isNearby: isNearby)

            if isNearby {
                Self.refresh(&stay, withNearbyFix: fix)
            } else if stay.outsideSince == nil {
                stay.outsideSince = fix.time
            }

            if hasEnded {
                ended.append(stay)
            } else {
                continuing.append(stay)
            }
        }
        stays = continuing
        return ended
    }

    /// Whether a fix ends a stay. `isNearby` is false if the fix is clearly outside the stay's place.
    private static func hasEnded(_ stay: Stay, at fix: Fix, isNearby: Bool) -> Bool {
        let secondsOutside = stay.outsideSince.map(fix.time.since) ?? 0
        if isNearby { return secondsOutside > returnSeconds }

        let metersAway = fix.coordinate.distance(to: stay.lastPosition) - fix.accuracyMeters
        return secondsOutside >= leavingSeconds || metersAway > farAwayMeters
    }

    /// Records that the reader is still at a stay's place. If they have moved to a new spot within it, an outranked
    /// story gets another chance.
    private static func refresh(_ stay: inout Stay, withNearbyFix fix: Fix) {
        stay.outsideSince = nil
        stay.lastPosition = fix.coordinate

        if let outrankedPosition = stay.outrankedPosition,
            outrankedPosition.distance(to: fix.coordinate) > newSpotMeters
        {
            // The verdict is the judge's latest decision about the story. With none, it considers the story afresh.
            stay.verdict = nil
            stay.outrankedPosition = nil
        }
    }

    /// Whether the reader was at the place at the previous fix too. That happens when a story is published about the
    /// spot where they already are. With no earlier fix, nothing shows that they came to the place, so they also count
    /// as having been there.
    private static func wasAlreadyInside(_ area: Area, previous: Fix?) -> Bool {
        guard let previous else { return true }
        return isAtPlace(previous, edgeDistance: area.edgeDistance(from: previous.coordinate), bounds: area.bounds)
    }

    /// Whether a fix counts as at a place. `edgeDistance` is from the fix to the place's edge, and is negative inside.
    private static func isAtPlace(_ fix: Fix, edgeDistance: Double, bounds: GeoCircle) -> Bool {
        edgeDistance + penaltyMeters(for: fix) <= marginMeters(for: bounds)
    }

    /// How much further out a fix is taken to lie, because of its error.
    private static func penaltyMeters(for fix: Fix) -> Double {
        if fix.accuracyMeters > wifiErrorMeters {
            return wifiPenaltyMeters + penaltyPerMeterOfError * (fix.accuracyMeters - wifiErrorMeters)
        }
        let excessMeters = max(fix.accuracyMeters - forgivenErrorMeters, 0)
        return min(penaltyPerMeterOfError * excessMeters, wifiPenaltyMeters)
    }
}

// Editors can mark areas in which no alert may be raised. The server uses these distances to work out whether a place
// outside such an area could still alert someone who is inside it.
extension Area {
    /// The greatest ``alertReachMeters`` of any place.
    package static let longestAlertReachMeters = ArrivalDetector.marginMeters + ArrivalDetector.forgivenErrorMeters

    /// How far outside a place of this shape a reader can be, and still be alerted by a good fix. The fix may lie
    /// outside by the margin, and the reader may be further out by the error that is forgiven.
    package var alertReachMeters: Double {
        ArrivalDetector.marginMeters(for: bounds) + ArrivalDetector.forgivenErrorMeters
    }
}
