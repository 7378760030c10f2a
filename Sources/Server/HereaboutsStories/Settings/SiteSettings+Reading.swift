import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsText

// Reads and checks the settings that an admin sends, or that were stored.
extension SiteSettings {
    /// A setting whose value is text.
    private struct TextSetting {
        let name: String
        let path: WritableKeyPath<SiteSettings, String>
        var isURL = false
    }

    private static let longestTextBytes = 1000
    private static let mostSensitiveCategories = 1000
    /// The allowed values of `geocoder_per_second`, in requests a second.
    private static let geocoderRates = 0.01...1000.0

    private static var textSettings: [TextSetting] {
        [
            TextSetting(name: "name", path: \.name),
            TextSetting(name: "address", path: \.publicURL, isURL: true),
            TextSetting(name: "home_name", path: \.homeTown),
            TextSetting(name: "map_tiles", path: \.baseMapURLTemplate, isURL: true),
            TextSetting(name: "map_credit", path: \.mapCredit),
            TextSetting(name: "map_credit_link", path: \.mapCreditLink, isURL: true),
            TextSetting(name: "geocoder_url", path: \.geocoderURL, isURL: true),
            TextSetting(name: "geocoder_contact", path: \.geocoderContact),
        ]
    }

    /// The members that are not text settings. `version` and `geocoder_credit` are read-only. They are allowed and
    /// ignored, so that a client can send back all that it was given.
    private static let otherMembers = [
        "home", "geocoder", "geocoder_per_second", "allow_private_fetches", "sensitive_categories", "time_zone",
        "has_used_local_map", "hide_local_map", "version", "geocoder_credit",
    ]

    /// Changes some settings. What is left out stays as it is, and null clears the home area or the time zone.
    package mutating func update(from fields: JSONFields) throws(FieldError) {
        try fields.allowOnly(Self.textSettings.map(\.name) + Self.otherMembers + SiteAppearance.jsonKeys)
        try appearance.update(from: fields)
        for setting in Self.textSettings { try update(setting, from: fields) }
        try fields.update(&geocoder, "geocoder", .enumCase)
        try fields.update(&geocoderRequestsPerSecond, "geocoder_per_second", .number(in: Self.geocoderRates))
        // This can be set but not cleared, since the credit that depends on it is a condition of the map's licence.
        if try fields.optional("has_used_local_map", .bool) == true { hasUsedLocalMap = true }
        try fields.update(&allowsPrivateFetches, "allow_private_fetches", .bool)
        try fields.update(&hidesLocalMap, "hide_local_map", .bool)
        try fields.update(&sensitiveCategories, "sensitive_categories", .list(of: .string))
        guard sensitiveCategories.count <= Self.mostSensitiveCategories else {
            throw FieldError("the limit is \(Self.mostSensitiveCategories) categories", field: "sensitive_categories")
        }
        if fields.has("time_zone") { timeZone = try fields.optional("time_zone", .timeZone) }
        if fields.has("home") { homeArea = try Self.readHomeArea(from: fields) }
        if !baseMapURLTemplate.isEmpty { try checkBaseMap() }
    }

    /// Checks settings that an admin has just changed against the usage policy of the public server of Nominatim,
    /// OpenStreetMap's geocoder. The policy asks that the server be chosen knowingly, so its address must be typed, and
    /// that its users give a contact.
    ///
    /// `update(from:)` does not make this check, because it also reads stored settings. Settings that release 0.1.0
    /// stored may have a blank address, which counts as the public server.
    package func checkGeocoder() throws(FieldError) {
        guard usesPublicNominatim else { return }
        guard !geocoderURL.isEmpty else {
            throw FieldError(
                "type the address of a Nominatim server. Before using the public one, read "
                    + "https://operations.osmfoundation.org/policies/nominatim/", field: "geocoder_url")
        }
        guard geocoderContact.contains("@") else {
            throw FieldError(
                "the public Nominatim server asks for an email address from those who look up many",
                field: "geocoder_contact")
        }
    }

    private mutating func update(_ setting: TextSetting, from fields: JSONFields) throws(FieldError) {
        let text =
            try fields.optional(setting.name, .string)?.trimmed.withoutControlCharacters ?? self[keyPath: setting.path]
        guard text.utf8.count <= Self.longestTextBytes else {
            throw FieldError("it is longer than \(Self.longestTextBytes) bytes", field: setting.name)
        }
        if setting.isURL, !text.isEmpty {
            // The address of the base map (the street map under the stories) has placeholders such as {z} and {-y},
            // and a URL may not hold braces. Any letter will do in their place for this check.
            let filledIn = text.replacing(/\{-?[a-z]\}/, with: "a")
            guard URL(webAddress: filledIn) != nil else {
                throw FieldError("it must be an http or https address", field: setting.name)
            }
        }
        self[keyPath: setting.path] = text
    }

    private static func readHomeArea(from fields: JSONFields) throws(FieldError) -> GeoCircle? {
        do {
            guard let home = try fields.optional("home", .object) else { return nil }
            // The home area is written as a place is, so it is read as one. Only the circle round it is kept, so
            // the id does not matter.
            return try Place(home, defaultID: "").area.bounds
        } catch {
            throw error.inside("home")
        }
    }

    /// Checks that the street map under the stories has a usable address, and a credit.
    private func checkBaseMap() throws(FieldError) {
        // The map fills in {z} with the zoom, and {x} and {y} with a column and a row. "y}" also matches {-y}, which
        // counts rows from the south.
        guard ["{z}", "{x}", "y}"].allSatisfy(baseMapURLTemplate.contains) else {
            throw FieldError("it needs {z}, {x} and {y}", field: "map_tiles")
        }
        guard !mapCredit.isEmpty else { throw FieldError("a base map needs its credit", field: "map_credit") }
    }
}
