import Foundation
import HereaboutsEngine
import HereaboutsGeo
import HereaboutsModel
import HereaboutsStore
import HereaboutsText
import HereaboutsWire

/// Whom a deal is for: first by tile or city, then by what readers want, and for a visible push by where they are.
struct Audience {
    /// A phone this near a tile's edge may be in the next by the time that it is woken.
    private static let marginMeters = 300.0

    /// Without the places that a no-alert area silences.
    let deal: Story
    let areas: Set<String>
    /// Those whose middle is in one of its places.
    private let shops: Set<String>
    private let topics: Set<String>
    private let noAlertAreas: [NoAlertArea]

    init(of story: Story, shops: [Shop], avoiding noAlertAreas: [NoAlertArea]) {
        var deal = story
        deal.places.removeAll { place in noAlertAreas.contains { $0.silences(place.area) } }
        let tiles = deal.places.flatMap { place in
            Tile.touching(
                place.area.polygons.isEmpty
                    ? Area(
                        GeoCircle(
                            center: place.area.bounds.center,
                            radiusMeters: place.area.bounds.radiusMeters + Self.marginMeters)) : place.area)
        }
        (self.deal, topics) = (deal, Set(deal.categories.map(\.topic)))
        self.noAlertAreas = noAlertAreas
        areas = Set(
            tiles.map(Install.area) + (tiles.isEmpty ? [] : [deal.city].compactMap { $0 }.map(Install.area(ofCity:))))
        self.shops = Set(
            shops.filter { shop in
                deal.kind.route == .presence && shop.story.publisher?.topic == deal.publisher?.topic
                    && deal.places.contains { $0.area.contains(shop.circle.center) }
            }.map(\.story.id))
    }

    var isVisible: Bool { deal.kind.route?.isVisible ?? false }

    func suits(_ profile: Registration) -> Bool {
        !profile.muted.contains { topics.contains($0.topic) }
            && (!profile.wantsOnlyFavorites || isFavorite(of: profile))
    }

    func isFavorite(of profile: Registration) -> Bool {
        profile.favorites.contains { topics.contains($0.topic) || $0.topic == deal.publisher?.topic }
    }

    /// The place that the phone is at and how far from its middle, or nil if it is at none.
    func place(of whereabouts: Registration, at now: Date) -> (place: Place, meters: Double)? {
        guard deal.kind.route == .lastLocation else {
            return shops.isDisjoint(with: whereabouts.shops) ? nil : deal.places.first.map { ($0, 0) }
        }
        guard let fix = whereabouts.location, now.since(fix.time) <= Install.whereaboutsSeconds else { return nil }
        guard
            let place = deal.places.first(where: {
                $0.area.edgeDistance(from: fix.coordinate) <= fix.accuracyMeters / 4
            })
        else { return nil }
        // A rough location may be near the deal although the reader is in a no-alert area beside it.
        let mayBeInArea = noAlertAreas.contains {
            $0.place.area.edgeDistance(from: fix.coordinate) <= fix.accuracyMeters
        }
        return mayBeInArea ? nil : (place, place.area.bounds.center.distance(to: fix.coordinate))
    }

    /// Nil unless it is live. Then it is when that ends.
    func expiry(at now: Date) -> Date? {
        let (schedule, zone) = (deal.schedule, deal.schedule.timeZone ?? .gmt)
        guard schedule.nextLive(from: now, phoneZone: zone) == now, let end = schedule.end else { return nil }
        return min(end, schedule.hours.compactMap { $0.end(ofPeriodContaining: now, in: zone) }.max() ?? end)
    }

    /// How many installs it has now.
    func size(in connection: Connection, at now: Date) throws -> Int {
        let matcher = Matcher([Announcement(number: 0, audience: self, isRecall: false, isStopped: false)], at: now)
        var count = 0
        try connection.forEachInstall(in: areas, at: now) {
            if !matcher.matches(for: $0, visible: isVisible).isEmpty { count += 1 }
        }
        return count
    }
}

/// A deal that went live, or one that phones must look at again.
final class Announcement {
    let number: Int
    let audience: Audience
    let isRecall: Bool
    /// It has been withdrawn or deleted.
    let isStopped: Bool

    init(number: Int, audience: Audience, isRecall: Bool, isStopped: Bool) {
        (self.number, self.audience, self.isRecall, self.isStopped) = (number, audience, isRecall, isStopped)
    }

    var id: String { audience.deal.id }
    var isVisible: Bool { audience.isVisible && !isRecall }
}

/// Finds the announcements that are for an install. Most installs in a tile are alike, so the work is shared.
final class Matcher {
    /// Installs with one area and one profile.
    final class Group {
        let profile: Registration
        let silent: [Announcement]
        let visible: [Announcement]

        private let numbers: Set<Int>

        func has(_ announcement: Announcement) -> Bool { numbers.contains(announcement.number) }

        fileprivate init(_ profile: Registration, _ all: [Announcement]) {
            numbers = Set(all.map(\.number))
            (self.profile, silent, visible) = (profile, all.filter { !$0.isVisible }, all.filter(\.isVisible))
        }
    }

    private let now: Date
    private var byArea: [String: [Announcement]] = [:]
    private var profiles: [String: Registration] = [:]
    private var groups: [String: [String: Group]] = [:]

    init(_ announcements: [Announcement], at now: Date) {
        self.now = now
        for each in announcements { for area in each.audience.areas { byArea[area, default: []].append(each) } }
    }

    func group(of install: Install) -> Group {
        if let group = groups[install.area]?[install.profile] { return group }
        let profile = profiles[install.profile] ?? Registration(stored: install.profile)
        let group = Group(profile, (byArea[install.area] ?? []).filter { $0.audience.suits(profile) })
        if profiles.count < 20_000 {
            (profiles[install.profile], groups[install.area, default: [:]][install.profile]) = (profile, group)
        }
        return group
    }

    func matches(for install: Install, visible: Bool) -> [Announcement] {
        guard visible else { return group(of: install).silent }
        guard let text = install.whereabouts, case let all = group(of: install).visible, !all.isEmpty else { return [] }
        let whereabouts = Registration(stored: text)
        return all.filter { $0.audience.place(of: whereabouts, at: now) != nil }
    }
}

extension Connection {
    func forEachInstall(in areas: Set<String>, at now: Date, _ body: (Install) throws -> Void) throws {
        for area in areas.sorted() {
            try forEach(
                "SELECT \(Install.columns) FROM installs WHERE area = ? AND token IS NOT NULL AND seen > ?",
                [area, now.timeIntervalSince1970 - Install.audienceSeconds]
            ) { try body(Install($0)) }
        }
    }
}
