import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsText

/// Keeps track of the places that the phone is really at, from trusted fixes alone.
struct Arrival: Equatable, Sendable, Codable {
    /// One unbroken time at a place.
    struct Stay: Equatable, Sendable, Codable {
        var key: PlaceKey
        var since: Date
        /// The reader did not come to the place: the place, or the app, came to the reader.
        var wasAlreadyInside: Bool
        var lastSeenAt: Coordinate
        /// The first of the fixes that have been clearly outside.
        var outsideSince: Date?
        /// The latest decision, so that the same one is not repeated at every fix.
        var outcome: Decision.Outcome?
        var reason: Decision.Reason?
        /// Where a better story was told instead.
        var outrankedAt: Coordinate?

        var isSettled: Bool { outcome == .alerted || outcome == .dropped }
    }

    struct Change {
        var arrived: [PlaceKey] = []
        var left: [Stay] = []
        /// The places that this very fix is at, each with its position in `stays`.
        var here: [(place: Catalog.Index, stay: Int)] = []
    }

    /// A fix this far outside still counts as at the place: a phone's error, and the width of a street.
    static let marginMeters = 25.0
    /// A fix with no more error than this is taken at its word.
    static let forgivenErrorMeters = 15.0
    /// Leaving takes this much more, so that jitter on the edge is one stay.
    private static let leavingMeters = 40.0
    private static let leavingSeconds = 20.0
    /// One fix this far from where the reader was last seen needs no second.
    private static let goneMeters = 500.0

    var stays: [Stay] = []

    /// Small places get a smaller margin, since whoever drew them wanted precision.
    static func margin(for bounds: GeoCircle) -> Double { min(marginMeters, marginMeters * bounds.radiusMeters / 100) }

    mutating func observe(_ fix: Fix, after previous: Fix?, in catalog: Catalog) -> Change {
        let reach = Self.marginMeters + Self.leavingMeters + fix.accuracyMeters
        let near = catalog.nearest(to: fix.coordinate, within: reach).map { (match: $0, key: catalog.key(of: $0.item)) }
        var change = Change(left: closeStays(notAmong: Set(near.map(\.key)), fix))
        var positions = Dictionary(zip(stays.map(\.key), stays.indices)) { first, _ in first }
        var seen: Set<PlaceKey> = []
        for (match, key) in near where Self.isAt(match, fix, catalog) && seen.insert(key).inserted {
            if positions[key] == nil {
                let area = catalog.area(of: match.item)
                let wasInside = previous.map { Self.isAt(area, $0) } ?? true
                positions[key] = stays.count
                stays.append(Stay(key: key, since: fix.time, wasAlreadyInside: wasInside, lastSeenAt: fix.coordinate))
                change.arrived.append(key)
            }
            if let position = positions[key] { change.here.append((match.item, position)) }
        }
        return change
    }

    private mutating func closeStays(notAmong near: Set<PlaceKey>, _ fix: Fix) -> [Stay] {
        var (kept, left) = ([Stay](), [Stay]())
        for var stay in stays {
            let secondsOutside = stay.outsideSince.map(fix.time.since) ?? 0
            let isOver: Bool
            if near.contains(stay.key) {
                // Seen outside, and then not at all for a good while: this is a return.
                isOver = secondsOutside > 300
                (stay.outsideSince, stay.lastSeenAt) = (nil, fix.coordinate)
                // A resident may never leave a district, so another spot in it is another chance.
                if stay.outrankedAt?.distance(to: fix.coordinate) ?? 0 > Self.goneMeters {
                    (stay.outcome, stay.reason, stay.outrankedAt) = (nil, nil, nil)
                }
            } else {
                let meters = fix.coordinate.distance(to: stay.lastSeenAt) - fix.accuracyMeters
                isOver = secondsOutside >= Self.leavingSeconds || meters > Self.goneMeters
                stay.outsideSince = stay.outsideSince ?? fix.time
            }
            if isOver { left.append(stay) } else { kept.append(stay) }
        }
        stays = kept
        return left
    }

    private static func isAt(_ match: SpatialIndex.Match, _ fix: Fix, _ catalog: Catalog) -> Bool {
        isAt(edgeDistance: match.edgeDistance, bounds: catalog.bounds(of: match.item), fix)
    }

    private static func isAt(_ area: Area, _ fix: Fix) -> Bool {
        isAt(edgeDistance: area.edgeDistance(from: fix.coordinate), bounds: area.bounds, fix)
    }

    /// The worse the fix, the deeper inside it must be.
    private static func isAt(edgeDistance: Double, bounds: GeoCircle, _ fix: Fix) -> Bool {
        edgeDistance + max(fix.accuracyMeters - forgivenErrorMeters, 0) * 0.75 <= margin(for: bounds)
    }
}

extension Area {
    /// The greatest ``alertReachMeters`` of any place.
    package static let longestAlertReachMeters = Arrival.marginMeters + Arrival.forgivenErrorMeters

    /// How far outside a place of this shape a reader can be, and still be alerted by a good fix.
    package var alertReachMeters: Double { Arrival.margin(for: bounds) + Arrival.forgivenErrorMeters }
}
