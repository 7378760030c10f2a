// Turns a town of the built-in list into the `Locality` that an app sees.
extension Towns {
    /// How wide an area a locality names.
    enum Level {
        case city, region, country
    }

    /// The town itself, or the region or country that it is in. The coordinate is the town's at every level.
    ///
    /// If the region is asked for and the list has no name for it, the result is the country.
    func locality(of id: TownID, as level: Level = .city) -> Locality {
        let town = self[id]
        let region = regions[town.region]
        let country = countries[region.country]

        // The initializer makes a city, and sets both `name` and `city`. For a wider level, the narrower parts are then
        // taken away, and the name is replaced.
        var locality = Locality(name: town.name, coordinate: town.coordinate)
        // A region has an abbreviation only if addresses use one, as in "Portland, ME". Otherwise its name is used.
        locality.region = [region.abbreviation, region.name].first { !$0.isEmpty }
        locality.country = country.code
        if level != .city {
            locality.name = region.name
            locality.city = nil
        }
        if level == .country || locality.name.isEmpty {
            locality.name = country.name
            locality.region = nil
        }
        return locality
    }
}
