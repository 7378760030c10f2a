import Foundation
import HereaboutsEngine
import HereaboutsGeo
import HereaboutsModel
import HereaboutsStories
import HereaboutsText
import HereaboutsWire

/// Says which phones a deal is for: first by tile or city, then by what their readers want, and for a visible push by
/// where they last were.
struct Audience {
    /// Where a phone is in relation to the deal.
    struct Proximity {
        /// The deal's place that the phone is at.
        let place: Place
        let metersFromCenter: Double
    }

    /// A phone this near a tile's edge may be in the next tile by the time that it is woken.
    private static let tileMarginMeters = 300.0
    /// A reported location counts as inside a place if it is outside by no more than this share of its accuracy.
    private static let accuracyShareAllowedOutside = 0.25

    /// The deal, without the places that a no-alert area silences.
    let deal: Story
    /// The tiles and the city in which installs may be pushed to.
    let areas: Set<InstallArea>
    /// The retailer's shops whose middle is in one of the deal's places. Empty unless the deal is for those inside.
    private let shopIDs: Set<String>
    private let topics: Set<String>
    private let noAlertAreas: [NoAlertArea]

    init(of story: Story, shops: [Shop], avoiding noAlertAreas: [NoAlertArea]) {
        let deal = noAlertAreas.removingSilencedPlaces(from: story)
        self.deal = deal
        self.noAlertAreas = noAlertAreas
        topics = Set(deal.categories.map(\.topic))
        areas = Self.areas(of: deal)
        shopIDs = Set(shops.filter { Self.isForThoseInside($0, deal: deal) }.map(\.id))
    }

    /// Whether the server pushes the alert itself. Otherwise it wakes the phone silently, and the phone decides.
    var isVisible: Bool { deal.kind.route?.isVisible ?? false }

    /// Whether a reader's preferences allow the deal.
    func suits(_ profile: Registration) -> Bool {
        if profile.muted.contains(where: { topics.contains($0.topic) }) { return false }
        return !profile.wantsOnlyFavorites || isFavorite(of: profile)
    }

    /// A reader's favourites may be categories or retailers.
    func isFavorite(of profile: Registration) -> Bool {
        profile.favorites.contains { topics.contains($0.topic) || $0.topic == deal.publisher?.topic }
    }

    /// Nil unless the phone's last report puts it at one of the deal's places.
    func proximity(of whereabouts: Registration, at now: Date) -> Proximity? {
        if deal.kind.route == .lastLocation {
            guard let fix = whereabouts.location, now.since(fix.time) <= Install.whereaboutsSeconds else { return nil }
            return proximity(of: fix)
        }
        guard !shopIDs.isDisjoint(with: whereabouts.shops), let place = deal.places.first else { return nil }
        return Proximity(place: place, metersFromCenter: 0)
    }

    /// When the deal next stops being live, at its end or at the close of its hours. Nil if it is not live now.
    func expiry(at now: Date) -> Date? {
        let schedule = deal.schedule
        let zone = schedule.timeZone ?? .gmt
        guard schedule.nextLive(from: now, phoneZone: zone) == now, let end = schedule.end else { return nil }
        let closingTime = schedule.hours.compactMap { $0.end(ofPeriodContaining: now, in: zone) }.max()
        return min(end, closingTime ?? end)
    }

    private func proximity(of fix: Fix) -> Proximity? {
        let allowedMeters = fix.accuracyMeters * Self.accuracyShareAllowedOutside
        guard let place = deal.places.first(where: { $0.area.edgeDistance(from: fix.coordinate) <= allowedMeters })
        else { return nil }
        // A rough location may be near the deal although the reader is in a no-alert area beside it.
        let mayBeInNoAlertArea = noAlertAreas.contains {
            $0.place.area.edgeDistance(from: fix.coordinate) <= fix.accuracyMeters
        }
        if mayBeInNoAlertArea { return nil }
        return Proximity(place: place, metersFromCenter: place.area.bounds.center.distance(to: fix.coordinate))
    }

    private static func areas(of deal: Story) -> Set<InstallArea> {
        let tiles = deal.places.flatMap { Tile.touching(withMargin($0.area)) }
        var areas = Set(tiles.map(InstallArea.init(tile:)))
        if let city = deal.city, !tiles.isEmpty { areas.insert(InstallArea(city: city)) }
        return areas
    }

    /// Widens a circle. A polygon stays as it is.
    private static func withMargin(_ area: Area) -> Area {
        guard area.polygons.isEmpty else { return area }
        return Area(GeoCircle(center: area.bounds.center, radiusMeters: area.bounds.radiusMeters + tileMarginMeters))
    }

    private static func isForThoseInside(_ shop: Shop, deal: Story) -> Bool {
        guard deal.kind.route == .presence, shop.story.publisher?.topic == deal.publisher?.topic else { return false }
        return deal.places.contains { $0.area.contains(shop.circle.center) }
    }
}
