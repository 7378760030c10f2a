/// A city, a region or a country, for an app to show.
///
/// This library guesses where a person lives, and names a region or a country when its evidence is too weak to name a
/// city. In a locality from this library, the parts always describe one place: the city is in the region, and the
/// region is in the country.
///
/// Get one from ``search(_:near:limit:)`` or from a ``StartingPoint``, or create the app's own.
public struct Locality: Hashable, Sendable, Codable {
    /// The countries that `nameInSentence` writes with "the": the United States, the United Kingdom, the United Arab
    /// Emirates and the Philippines.
    private static let countriesWithArticle: Set = ["US", "GB", "AE", "PH"]

    /// What to call it: the city's name, or with no city the region's, or with neither the country's. It is never
    /// abbreviated.
    public var name: String
    /// The city's name, or nil if this is a whole region or country.
    public var city: String?
    /// A state or province, abbreviated where addresses do so.
    public var region: String?
    /// A postal code in the city.
    public var postalCode: String?
    /// The country's two letters in ISO 3166.
    public var country: String?
    /// Where to show it on a map. For a region or a country, this is the town there in which the person most probably
    /// lives.
    public var coordinate: Coordinate

    /// Creates a city of the app's own, such as its home town.
    public init(name: String, coordinate: Coordinate) {
        self.name = name
        self.city = name
        self.coordinate = coordinate
    }

    /// The name followed by the wider areas that tell it from its namesakes, such as "Portland, ME, US".
    public var fullName: String {
        let isCity = city != nil
        let isWholeCountry = city == nil && region == nil

        var parts = [name]
        if isCity, let region { parts.append(region) }
        if !isWholeCountry, let country { parts.append(country) }
        return parts.joined(separator: ", ")
    }

    /// The name as it stands in the middle of an English sentence, such as "Denver" or "the United States". A locality
    /// with no region is taken to be a whole country.
    var nameInSentence: String {
        guard region == nil, let country, Self.countriesWithArticle.contains(country) else { return name }
        return "the " + name
    }
}
