/// A column of a places file, or a property of a GeoJSON feature.
package enum PlaceField: Int, CaseIterable, Sendable {
    case id, story, title, blurb, link, image, publisher, categories, priority, published, start, end, hours, timeZone
    case radius, dwell, radiusKilometers, radiusFeet, radiusMiles
    // Only an import reads these by name.
    case latitude, longitude, position, address, city, state, postalCode, country, post

    package static let ofStory = allCases.filter { $0.rawValue < latitude.rawValue }
    package static let dates: [PlaceField] = [.published, .start, .end]

    /// As the docs and `--map` spell it.
    package var name: String {
        switch self {
        case .timeZone: "time_zone"
        case .radiusKilometers: "radius_km"
        case .radiusFeet: "radius_ft"
        case .radiusMiles: "radius_mi"
        case .postalCode: "postal_code"
        default: names[0]
        }
    }

    /// The names that it goes by, best first, in the form of `String.fieldName`.
    package var names: [String] {
        switch self {
        case .id: ["id", "placeid", "identifier", "uid", "businessid"]
        case .story: ["story", "storyid"]
        case .title: ["title", "headline", "name", "placename", "posttitle"]
        case .blurb: ["blurb", "description", "summary", "excerpt"]
        case .link: ["link", "url", "permalink"]
        case .image: ["image", "imageurl", "thumbnail", "featuredimage"]
        case .publisher: ["publisher"]
        case .categories: ["categories", "category", "topics", "tags"]
        case .priority: ["priority"]
        case .published: ["published", "publishedat", "publishdate", "publicationdate", "pubdate"]
        case .start:
            [
                "start", "starts", "startsat", "goeslive", "golive", "publishat", "embargo", "embargountil",
                "embargoeduntil", "embargodate", "embargolifts", "embargoends", "embargotime", "holduntil",
                "golivedate",
            ]
        case .end:
            ["end", "ends", "endsat", "expires", "expiresat", "expiry", "expirydate", "expiration", "expirationdate"]
        case .hours: ["hours"]
        case .timeZone: ["timezone"]
        case .radius: ["radius", "radiusm", "radiusmeters", "radiusmetres"]
        case .radiusKilometers: ["radiuskm", "radiuskilometers", "radiuskilometres"]
        case .radiusFeet: ["radiusft", "radiusfeet"]
        case .radiusMiles: ["radiusmi", "radiusmiles"]
        case .dwell: ["dwell", "dwells", "dwellseconds"]
        case .latitude:
            ["lat", "latitude", "latitudedeg", "latdeg", "breitengrad", "latitud", "y", "northing", "north"]
        case .longitude:
            [
                "lon", "lng", "long", "longitude", "longitudedeg", "londeg", "längengrad", "longitud", "x", "easting",
                "east",
            ]
        case .position:
            [
                "position", "coordinates", "coords", "latlon", "latlng", "latlong", "wkt", "geometry", "geom",
                "thegeom", "gps", "lonlat", "lnglat", "longlat", "wkbgeometry",
            ]
        case .address:
            [
                "address", "streetaddress", "fulladdress", "street", "address1", "addr", "adresse", "intersection",
                "location", "where",
            ]
        case .city: ["city", "town"]
        case .state: ["state", "province"]
        case .postalCode: ["postalcode", "zip", "zipcode", "postcode", "plz"]
        case .country: ["country"]
        case .post: ["post", "postid", "posturl", "slug", "postslug"]
        }
    }
}
