import Foundation

/// A location to open an app on, and where it came from.
///
/// It is for showing, and cannot raise an alert: the engine takes positions only from Core Location.
public struct StartingPoint: Hashable, Sendable {
    /// Where a location came from, best first.
    public enum Source: String, Sendable {
        /// The device knows where it is.
        case fix
        /// The person picked or typed it.
        case chosen
        /// The address book suggests it.
        case contacts
        /// The time zone suggests it.
        case timeZone = "time_zone"
        /// The region setting suggests it.
        case locale
        /// It is the app's own default.
        case appDefault = "app_default"
    }

    /// The place.
    public let locality: Locality
    /// Where it came from.
    public let source: Source
    /// The chance that the person is within 50 km of its city, or in its region or country if it names no city. The app's default has none.
    public let confidence: Double
    /// One sentence in English, for the person.
    public let explanation: String

    /// Whether to say so, and offer to change it.
    public var isGuess: Bool { source != .fix && source != .chosen }

    package init(_ locality: Locality, source: Source, confidence: Double, _ explanation: String) {
        (self.locality, self.source, self.confidence, self.explanation) = (locality, source, confidence, explanation)
    }

    /// The best location to hand. It asks for no permission, and stores and sends nothing.
    ///
    /// Call it away from the main actor, as it may have to read the gazetteer.
    ///
    /// - Parameters:
    ///   - fix: Where the device is, if the app knows.
    ///   - chosen: What the person picked, as from ``Locality/search(_:near:limit:)``.
    ///   - contacts: A guess from contacts, if the person asked for one.
    ///   - timeZone: The device's.
    ///   - locale: The device's.
    ///   - home: The app's default. It takes the place of a zone or a country that it lies in, being the narrower.
    /// - Returns: Nil if there is nothing at all to go by.
    public static func best(
        fix: Coordinate? = nil, chosen: Locality? = nil, contacts: StartingPoint? = nil, timeZone: TimeZone? = .current,
        locale: Locale? = .current, default home: Locality? = nil
    ) -> StartingPoint? {
        if let fix, fix.isValid {
            let town = Gazetteer.shared.town(at: fix).map { Gazetteer.shared.locality(of: $0) }
            var locality =
                town.flatMap { $0.coordinate.distance(to: fix) < 100_000 ? $0 : nil }
                ?? Locality(name: "Here", coordinate: fix)
            locality.coordinate = fix
            return StartingPoint(locality, source: .fix, confidence: 1, "This is where your device is.")
        }
        if let chosen, chosen.coordinate.isValid {
            return StartingPoint(chosen, source: .chosen, confidence: 1, "You chose \(chosen.name).")
        }
        if let contacts { return contacts }

        let gazetteer = Gazetteer.shared
        let fallback = home.flatMap {
            $0.coordinate.isValid
                ? StartingPoint($0, source: .appDefault, confidence: 0, "This app starts in \($0.name).") : nil
        }
        let homeTown = fallback.flatMap { gazetteer.town(at: $0.locality.coordinate) }
        if let name = timeZone?.identifier, let zone = gazetteer.tables.zones[renamedZones[name] ?? name],
            let town = gazetteer.town(at: zone.coordinate)
        {
            guard homeTown.map({ gazetteer.regions[gazetteer.towns[$0].region].zone }) != renamedZones[name] ?? name
            else { return fallback }
            // Naming New York to all in its zone would mislead most.
            let locality = gazetteer.locality(of: town, as: zone.share >= 0.5 ? .city : .country)
            return StartingPoint(
                locality, source: .timeZone, confidence: zone.share >= 0.5 ? 0.9 * zone.share : 0.9,
                "Your time zone suggests \(locality.phrase).")
        }
        guard let country = locale?.region.flatMap({ gazetteer.country(named: $0.identifier) }),
            homeTown.map(gazetteer.country) != country,
            let town = gazetteer.largestTown(where: { gazetteer.country(of: $0) == country })
        else { return fallback }
        let locality = gazetteer.locality(of: town, as: .country)
        return StartingPoint(
            locality, source: .locale, confidence: 0.7, "Your region setting suggests \(locality.phrase).")
    }

    /// Devices still give these.
    private static let renamedZones = [
        "Asia/Calcutta": "Asia/Kolkata", "Asia/Saigon": "Asia/Ho_Chi_Minh", "Asia/Katmandu": "Asia/Kathmandu",
        "Asia/Rangoon": "Asia/Yangon", "Europe/Kiev": "Europe/Kyiv",
        "America/Buenos_Aires": "America/Argentina/Buenos_Aires",
        "America/Indianapolis": "America/Indiana/Indianapolis", "America/Montreal": "America/Toronto",
        "US/Eastern": "America/New_York", "US/Central": "America/Chicago", "US/Mountain": "America/Denver",
        "US/Pacific": "America/Los_Angeles",
    ]
}

extension StartingPoint {
    /// From the person's own card, home first. Nil unless one of its addresses is clear.
    package init?(ownAddresses addresses: [PostalAddress]) {
        let ordered = addresses.filter { $0.kind == .home } + addresses.filter { $0.kind != .home }
        for reading in ordered.map({ Reading($0, in: .shared) }) {
            guard let town = reading.towns.first(where: { $0.weight > 0.9 })?.town else { continue }
            var locality = Gazetteer.shared.locality(of: town)
            locality.postalCode = reading.postalCode(for: town, in: .shared)
            self.init(
                locality, source: .contacts, confidence: 0.9,
                "Your own contact card has an address in \(locality.name).")
            return
        }
        return nil
    }
}
