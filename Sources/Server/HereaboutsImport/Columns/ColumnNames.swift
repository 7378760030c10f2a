import HereaboutsText
import HereaboutsWire

/// Recognises a column by its name.
enum ColumnNames {
    private static let exact = Dictionary(
        PlaceField.allCases.flatMap { field in field.names.enumerated().map { ($1, (field: field, rank: $0)) } }
    ) { first, _ in first }
    /// Words that give a longer name its meaning when they end it, as in `stop_lat` or `Business Address`.
    private static let endings: [String: PlaceField] = [
        "lat": .latitude, "latitude": .latitude, "lon": .longitude, "lng": .longitude, "long": .longitude,
        "longitude": .longitude,
        "title": .title, "headline": .title, "name": .title, "description": .blurb, "desc": .blurb, "summary": .blurb,
        "address": .address, "street": .address, "city": .city, "zip": .postalCode, "zipcode": .postalCode,
        "postcode": .postalCode,
        "category": .categories, "coordinates": .position,
    ]
    /// The rank of a name such as `site_x`, which counts only if its cells look like degrees.
    static let bareAxisRank = 400
    private static let positionWords: Set = [
        "point", "coord", "coords", "coordinate", "geo", "centroid", "center", "centre", "pos", "position", "loc",
        "location",
        "gps", "map", "wgs", "utm",
    ]
    private static let wrappedTextNames: Set = ["main", "basic", "rendered", "text", "value"]
    private static let unitWords: Set = ["ft", "feet", "m", "meters", "metres"]
    /// Words that show a column to be about a person, and not about the place.
    private static let personal: Set = [
        "email", "mail", "owner", "contact", "user", "first", "last", "author", "mailing", "byline",
    ]
    private static let foreign = personal.union([
        "ip", "web", "file", "street", "county", "city", "country", "state", "region",
    ])

    /// Whether a column must not be published unless an editor chooses it, as with "Owner Address".
    static func isPersonal(_ name: String) -> Bool { !personal.isDisjoint(with: words(in: String(name.prefix(100)))) }

    /// A lower rank is a surer match.
    static func field(named name: String) -> (field: PlaceField, rank: Int)? {
        // A unit in brackets is part of some names, and an aside in others.
        let name = String(name.prefix(100))
        let bare = String(name.prefix { $0 != "(" && $0 != "[" })
        if let match = exact[name.fieldName] ?? exact[bare.fieldName] { return match }
        // The last part of a nested name, as in `geo_point_2d.lat`.
        if let last = bare.split(separator: ".").dropFirst().last.flatMap({ exact[String($0).fieldName] }),
            [.latitude, .longitude].contains(last.field)
        {
            return (last.field, 100 + last.rank)
        }
        // Publishing systems wrap a text, as in `headline.main`.
        let parts = bare.split(separator: ".").map { String($0).fieldName }
        if parts.count == 2, wrappedTextNames.contains(parts[1]), let first = exact[parts[0]],
            [.title, .blurb].contains(first.field)
        {
            return (first.field, 50 + first.rank)
        }
        let words = Self.words(in: bare)
        if personal.isDisjoint(with: words), let axis = axis(among: words) { return axis }
        guard (2...3).contains(words.count), foreign.isDisjoint(with: words.dropLast()) else { return nil }
        return words.last.flatMap { endings[$0] }.map { ($0, 100) }
    }

    /// Whether a name is an axis, or has a word such as "location".
    static func isAboutPosition(_ name: String) -> Bool {
        let words = words(in: name)
        return axis(among: words) != nil || !positionWords.isDisjoint(with: words)
    }

    /// Whether a name such as "lng_lat" says which of a pair of coordinates comes first.
    static func firstAxis(in name: String) -> PlaceField? {
        let plain = name.fieldName
        // Opendatasoft's column.
        if plain == "geopoint2d" || plain == "geopoint" { return .latitude }
        if plain == "xy" || plain == "yx" { return plain == "xy" ? .longitude : .latitude }
        if ["lonlat", "lnglat", "longlat", "longitudelatitude"].contains(where: plain.contains) { return .longitude }
        return ["latlon", "latlng", "latitudelongitude"].contains(where: plain.contains) ? .latitude : nil
    }

    /// The axis that a name hints at, for a column that is known to hold degrees. `INTPTLON` is the longitude.
    static func hintedAxis(in name: String) -> PlaceField? {
        let plain = name.fieldName
        let isLongitude = ["lon", "lng"].contains(where: plain.contains) || plain.hasSuffix("coordinates0")
        let isLatitude = plain.contains("lat") || plain.hasSuffix("coordinates1")
        return isLongitude == isLatitude ? nil : isLongitude ? .longitude : .latitude
    }

    /// The axis that a name has anywhere in it, as `POINT_X` and `longitude_0` do. A bare X or Y is the least sure.
    private static func axis(among words: [String]) -> (field: PlaceField, rank: Int)? {
        let named = Set(words.compactMap { endings[$0] }).intersection([.latitude, .longitude])
        if let field = named.first {
            return named.count == 1
                ? (field, words.last.flatMap { endings[$0] } == field ? 100 : 200) : (.position, 100)
        }
        let letters = words.compactMap { word -> Character? in
            if word.count == 1 { return word.first }
            if positionWords.contains(String(word.dropFirst())) { return word.first }
            return positionWords.contains(String(word.dropLast())) ? word.last : nil
        }
        guard let letter = letters.first(where: "xy".contains) else { return nil }
        let isAboutPosition = words.contains {
            positionWords.contains($0) || unitWords.contains($0)
                || $0.count > 1 && positionWords.contains(where: $0.contains)
        }
        return (letter == "x" ? .longitude : .latitude, isAboutPosition ? 300 : bareAxisRank)
    }

    static func words(in name: String) -> [String] {
        let spaced = zip(" " + name, name).map { $0.isLowercase && $1.isUppercase ? " \($1)" : "\($1)" }.joined()
        return spaced.lowercased().split { !$0.isLetter }.map(String.init)
    }
}

/// Recognises a cell by what it holds.
enum ColumnContent {
    /// A whole number or a price is not taken for degrees.
    static func isDegrees(_ cell: String) -> Bool {
        guard cell.utf8.count <= 40,
            let degrees = Numeral.degrees(cell, compass: ("N", "S")) ?? Numeral.degrees(cell, compass: ("E", "W"))
        else { return false }
        let decimals = cell.drop { $0 != "." && $0 != "," }.dropFirst().prefix(while: \.isNumber).count
        return abs(degrees) <= 180
            && (decimals >= 3 || cell.contains("°") || cell.last?.isLetter == true && decimals > 0)
    }

    static func isPosition(_ cell: String) -> Bool {
        guard cell.contains(where: \.isNumber) || cell.hasPrefix("http") else { return false }
        if MapLink(cell) != nil || WKBHeader(cell) != nil || cell.hasPrefix("{") && cell.contains("\"coordinates\"") {
            return true
        }
        // WKT is a position even if it turns out to be projected.
        do {
            if try WKT.shapes(in: cell) != nil { return true }
        } catch {
            return true
        }
        guard cell.contains(where: ".,°".contains), cell.count(where: \.isNumber) >= 6 else { return false }
        return (try? Position.shapes(in: cell)) != nil
            || Position.isProgramsList(cell) && Position.numbers(inPair: cell) != nil
    }

    static func isStreet(_ cell: String) -> Bool {
        let kinds: Set<Substring> = [
            "st", "street", "ave", "avenue", "rd", "road", "blvd", "boulevard", "dr", "drive", "lane", "ln", "way",
            "pike", "pl", "pkwy", "sq",
        ]
        guard cell.utf8.count < 200, cell.first?.isNumber == true else { return false }
        return !kinds.isDisjoint(with: cell.lowercased().split { !$0.isLetter && !$0.isNumber }.dropFirst(2))
    }

    static func isLink(_ cell: String) -> Bool { ["http://", "https://", "www."].contains(where: cell.hasPrefix) }

    static func isImage(_ cell: String) -> Bool {
        isLink(cell)
            && [".jpg", ".jpeg", ".png", ".gif", ".webp"].contains(
                where: cell.prefix { $0 != "?" }.lowercased().hasSuffix)
    }
}
