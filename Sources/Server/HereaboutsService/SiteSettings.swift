import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsStore
import HereaboutsText

/// What an admin chooses for the site, apart from the alert policy.
struct SiteSettings: Sendable, JSONConvertible {
    enum Provider: String, CaseIterable, Sendable {
        case none, nominatim, census
    }

    var name = "Hereabouts"
    /// Where the public reaches this server, for invitations, embeds and uploaded images. Empty means wherever the
    /// editor's browser does.
    var address = ""
    /// The zone of the editor's date fields, and of imported times that give none. Nil until an admin has chosen one.
    var timeZone: TimeZone?
    /// The town that addresses with none are in, such as "Philadelphia, PA".
    var homeName = ""
    var home: GeoCircle?
    /// With `{z}`, `{x}` and `{y}`. Empty means no base map, and so no request to another host.
    var mapTiles = ""
    var mapCredit = ""
    var mapCreditLink = ""
    var geocoder = Provider.none
    /// Empty means the Census's own. Nominatim's must be typed.
    var geocoderURL = ""
    /// Whom the geocoder's operators may write to.
    var geocoderContact = ""
    var geocoderPerSecond = 1.0
    var allowsPrivateFetches = false
    /// A story whose category has one of these words is published only by a person, one story at a time.
    var sensitiveCategories = ["crime", "arrests", "police blotter", "obituaries"]

    init() {}

    /// What is left out takes its default.
    init(_ fields: JSONFields) throws(FieldError) { try update(from: fields) }

    /// What is left out stays as it is. Null clears the home area and the time zone.
    mutating func update(from fields: JSONFields) throws(FieldError) {
        try fields.allowOnly(
            Self.texts.map(\.name) + [
                "home", "geocoder", "geocoder_per_second", "allow_private_fetches", "sensitive_categories", "time_zone",
                "version", "geocoder_credit",
            ])
        for (name, path, isURL) in Self.texts {
            let text = try fields.optional(name, .string)?.trimmed.printable ?? self[keyPath: path]
            guard text.utf8.count <= 1000 else { throw FieldError("it is longer than 1000 bytes", field: name) }
            guard !isURL || text.isEmpty || Self.url(text) != nil else {
                throw FieldError("it must be an http or https address", field: name)
            }
            self[keyPath: path] = text
        }
        try fields.update(&geocoder, "geocoder", .choice)
        try fields.update(&geocoderPerSecond, "geocoder_per_second", .number(in: 0.01...1000))
        try fields.update(&allowsPrivateFetches, "allow_private_fetches", .bool)
        try fields.update(&sensitiveCategories, "sensitive_categories", .list(of: .string))
        guard sensitiveCategories.count <= 1000 else {
            throw FieldError("the limit is 1000 categories", field: "sensitive_categories")
        }
        if fields.has("time_zone") { timeZone = try fields.optional("time_zone", .timeZone) }
        do throws(FieldError) {
            if fields.has("home") {
                home = try fields.optional("home", .object).map { home throws(FieldError) in
                    try Place(home, defaultID: "").area.bounds
                }
            }
        } catch {
            throw error.inside("home")
        }
        guard mapTiles.isEmpty || ["{z}", "{x}", "y}"].allSatisfy(mapTiles.contains) else {
            throw FieldError("it needs {z}, {x} and {y}", field: "map_tiles")
        }
        guard mapTiles.isEmpty || !mapCredit.isEmpty else {
            throw FieldError("a base map needs its credit", field: "map_credit")
        }
    }

    /// For settings that an admin has just changed. The public server's policy asks for an informed choice and a contact.
    func checkGeocoder() throws(FieldError) {
        guard usesPublicNominatim else { return }
        guard !geocoderURL.isEmpty else {
            throw FieldError(
                "type the address of a Nominatim server. Before using the public one, read https://operations.osmfoundation.org/policies/nominatim/",
                field: "geocoder_url")
        }
        guard geocoderContact.contains("@") else {
            throw FieldError(
                "the public Nominatim server asks for an email address from those who look up many",
                field: "geocoder_contact")
        }
    }

    var usesPublicNominatim: Bool {
        // In settings that release 0.1.0 stored, a blank address is the public server.
        let host = URL(string: geocoderURL)?.host?.lowercased() ?? Nominatim.publicHost
        return geocoder == .nominatim && host == Nominatim.publicHost
    }

    /// To be shown wherever the places are, if the geocoder's data asks for that.
    var geocoderCredit: String? { geocoder == .nominatim ? Nominatim.credit : nil }

    /// Takes the base map and the geocoder of other settings.
    mutating func useOutsideServices(of other: SiteSettings) {
        mapTiles = other.mapTiles
        mapCredit = other.mapCredit
        mapCreditLink = other.mapCreditLink
        geocoder = other.geocoder
        geocoderURL = other.geocoderURL
        geocoderContact = other.geocoderContact
        geocoderPerSecond = other.geocoderPerSecond
    }

    private static var texts: [(name: String, path: WritableKeyPath<SiteSettings, String>, isURL: Bool)] {
        [
            ("name", \.name, false), ("address", \.address, true), ("home_name", \.homeName, false),
            ("map_tiles", \.mapTiles, true),
            ("map_credit", \.mapCredit, false),
            ("map_credit_link", \.mapCreditLink, true), ("geocoder_url", \.geocoderURL, true),
            ("geocoder_contact", \.geocoderContact, false),
        ]
    }

    /// A tile's placeholders are filled in first.
    static func url(_ text: String) -> URL? { URL(webAddress: text.replacing(/\{-?[a-z]\}/, with: "a")) }

    /// What a reader's page needs.
    var publicJSON: JSONValue {
        [
            "name": name, "home": home.map { Place(id: "", area: Area($0)).circleJSON }, "map_tiles": mapTiles,
            "map_credit": mapCredit,
            "map_credit_link": mapCreditLink, "geocoder_credit": geocoderCredit, "time_zone": timeZone?.identifier,
        ]
    }

    var editorJSON: JSONValue {
        publicJSON + [
            "address": address, "geocoder": geocoder.rawValue, "sensitive_categories": sensitiveCategories,
        ]
    }

    var json: JSONValue {
        editorJSON + [
            "home_name": homeName, "geocoder_url": geocoderURL, "geocoder_contact": geocoderContact,
            "geocoder_per_second": geocoderPerSecond, "allow_private_fetches": allowsPrivateFetches,
        ]
    }

    /// The public address before a path, or the path alone if there is none.
    func link(to path: String) -> String { address.replacing(/\/+$/, with: "") + path }
}

extension Connection {
    func settings() throws -> SiteSettings {
        let text = try rows("SELECT settings FROM site") { $0.text(0) }.first ?? "{}"
        return try SiteSettings(JSONFields(JSONValue(parsing: text, file: "the stored settings")))
    }

    /// The revision that last changed the settings.
    func settingsVersion() throws -> Int { try number("SELECT settings_version FROM site") }

    /// The site's public address before a path, or the path alone if it has none.
    package func publicLink(to path: String) throws -> String { try settings().link(to: path) }

    package func siteTimeZone() throws -> TimeZone? { try settings().timeZone }
}

extension Edit {
    /// Returns how many published stories became drafts, because their category is now sensitive.
    @discardableResult
    func save(_ settings: SiteSettings) throws -> Int {
        let old = try connection.settings()
        guard old.json != settings.json else { return 0 }
        try connection.execute("UPDATE site SET settings = ?, settings_version = ?", settings.json.line, revision())
        reloadGate()
        // Another geocoder, or another town, may find what the last did not.
        if (old.geocoder, old.geocoderURL, old.homeName, old.home) != (
            settings.geocoder, settings.geocoderURL, settings.homeName, settings.home
        ) {
            try connection.askAgainAboutDoubtfulAddresses(at: now)
        }
        if old.address != settings.address, !settings.address.isEmpty { try pointUploadedImages(at: settings) }
        let hasNewTerms = !Set(settings.sensitiveCategories).isSubset(of: old.sensitiveCategories)
        return hasNewTerms ? try holdSensitiveStories() : 0
    }

    /// Puts every published story in a sensitive category through the gate again. Returns how many became drafts.
    func holdSensitiveStories() throws -> Int {
        try publishedStoriesInSensitiveCategories().count { id in
            guard let story = try connection.story(id)?.story else { return false }
            return try save(story, as: nil, by: .automatic).objection != nil
        }
    }

    /// Their ids.
    func publishedStoriesInSensitiveCategories() throws -> [String] {
        let matcher = try gate.sensitiveCategories
        var ids: [String] = []
        try connection.forEach("SELECT document FROM stories WHERE status = 'published' AND categories <> ''") { row in
            let story = try Story(document: row.text(0))
            if story.categories.contains(where: matcher.matches) { ids.append(story.id) }
        }
        return ids
    }
}
