import Foundation

extension StartingPoint {
    /// How far a town may be from the device's position (its *fix*) and still give that position its name. Beyond this,
    /// the position is called "Here".
    private static let farthestNamingTownMeters = 100_000.0
    /// A time zone suggests its largest city only if this share of its townspeople live within 50 km of that city.
    /// Otherwise it suggests the country, since naming New York to all in its zone would mislead most of them.
    private static let leastShareForCity = 0.5
    /// The chance that a device is in the time zone that it is set to.
    private static let timeZoneConfidence = 0.9
    /// The chance that a device is in the country of its region setting.
    private static let localeConfidence = 0.7

    /// The present identifier for each older one that devices still give.
    private static let renamedZones = [
        "Asia/Calcutta": "Asia/Kolkata", "Asia/Saigon": "Asia/Ho_Chi_Minh", "Asia/Katmandu": "Asia/Kathmandu",
        "Asia/Rangoon": "Asia/Yangon", "Europe/Kiev": "Europe/Kyiv",
        "America/Buenos_Aires": "America/Argentina/Buenos_Aires",
        "America/Indianapolis": "America/Indiana/Indianapolis", "America/Montreal": "America/Toronto",
        "US/Eastern": "America/New_York", "US/Central": "America/Chicago", "US/Mountain": "America/Denver",
        "US/Pacific": "America/Los_Angeles",
    ]

    /// The best location to open the app on, from what is already known. It is the first that is available of: the fix,
    /// the chosen place, the guess from contacts, the time zone, the locale's country and the app's default. It asks
    /// for no permission, and stores and sends nothing.
    ///
    /// Call it away from the main actor, as it may have to parse the built-in list of towns.
    ///
    /// - Parameters:
    ///   - fix: Where the device is, if the app knows.
    ///   - chosen: What the person picked, as from ``Locality/search(_:near:limit:)``.
    ///   - contacts: A guess from contacts, if the person asked for one.
    ///   - timeZone: The device's time zone.
    ///   - locale: The device's locale.
    ///   - home: The app's default, such as a newspaper's home town. It is also preferred to a guess from the time zone
    ///     or the locale if it lies in that zone or country, since it agrees with the guess and is more precise.
    /// - Returns: Nil if there is nothing at all to go by.
    public static func best(
        fix: Coordinate? = nil, chosen: Locality? = nil, contacts: StartingPoint? = nil, timeZone: TimeZone? = .current,
        locale: Locale? = .current, default home: Locality? = nil
    ) -> StartingPoint? {
        if let fix, fix.isValid { return fromFix(fix) }
        if let chosen, chosen.coordinate.isValid {
            return StartingPoint(chosen, source: .chosen, confidence: 1, explanation: "You chose \(chosen.name).")
        }
        if let contacts { return contacts }

        let appDefault = home.flatMap(fromAppDefault)
        if let timeZone, let point = fromTimeZone(timeZone, appDefault: appDefault) { return point }
        if let locale, let point = fromLocale(locale, appDefault: appDefault) { return point }
        return appDefault
    }

    private static func fromFix(_ fix: Coordinate) -> StartingPoint {
        let towns = Towns.shared
        var locality = Locality(name: "Here", coordinate: fix)
        if let townID = towns.town(at: fix), towns[townID].coordinate.distance(to: fix) < farthestNamingTownMeters {
            locality = towns.locality(of: townID)
            locality.coordinate = fix
        }
        return StartingPoint(locality, source: .fix, confidence: 1, explanation: "This is where your device is.")
    }

    private static func fromAppDefault(_ home: Locality) -> StartingPoint? {
        guard home.coordinate.isValid else { return nil }
        // The confidence is 0 because the app's default rests on no evidence about the person.
        return StartingPoint(home, source: .appDefault, confidence: 0, explanation: "This app starts in \(home.name).")
    }

    /// The zone's largest city, or that city's country: `leastShareForCity` decides which. Returns the app's default
    /// instead if that lies in the zone, and nil if the zone is not in the built-in list.
    private static func fromTimeZone(_ timeZone: TimeZone, appDefault: StartingPoint?) -> StartingPoint? {
        let towns = Towns.shared
        let identifier = renamedZones[timeZone.identifier] ?? timeZone.identifier
        // A zone's centre is the position of its largest city. Its `populationShare` is the share of the zone's
        // townspeople who live within 50 km of there.
        guard let center = towns.tables.zoneCenters[identifier] else { return nil }
        guard let largestCity = towns.town(at: center.coordinate) else { return nil }

        // The built-in list gives a time zone for each region, and not for each town.
        if appDefault?.regionOfTown?.timeZone == identifier { return appDefault }

        // To be near the city, the device must both be in the zone and belong to that share of its people. So the
        // confidence in a city is the product of the two chances.
        let namesCity = center.populationShare >= leastShareForCity
        let locality = towns.locality(of: largestCity, as: namesCity ? .city : .country)
        return StartingPoint(
            locality, source: .timeZone,
            confidence: namesCity ? timeZoneConfidence * center.populationShare : timeZoneConfidence,
            explanation: "Your time zone suggests \(locality.nameInSentence).")
    }

    /// The locale's country, placed at its largest city. Returns the app's default instead if that lies in the country,
    /// and nil if the country is not known.
    private static func fromLocale(_ locale: Locale, appDefault: StartingPoint?) -> StartingPoint? {
        let towns = Towns.shared
        guard let code = locale.region?.identifier, let country = towns.country(named: code) else { return nil }

        if appDefault?.regionOfTown?.country == country { return appDefault }

        guard let largestCity = towns.largestTown(where: { towns.country(of: $0) == country }) else { return nil }
        let locality = towns.locality(of: largestCity, as: .country)
        return StartingPoint(
            locality, source: .locale, confidence: localeConfidence,
            explanation: "Your region setting suggests \(locality.nameInSentence).")
    }

    /// The region (state or province) of the built-in town that this point is most likely in.
    private var regionOfTown: Towns.Region? {
        let towns = Towns.shared
        guard let townID = towns.town(at: locality.coordinate) else { return nil }
        return towns.regions[towns[townID].region]
    }
}
