import HereaboutsText

/// How the public site looks, and which language it speaks. These are some of the ``SiteSettings``.
package struct SiteAppearance: Sendable {
    /// The languages that the site has a file of words for.
    package enum Language: String, CaseIterable, Sendable {
        case english = "en"
        case spanish = "es"
    }

    static let jsonKeys = ["tagline", "color", "logo", "language"]
    private static let longestTaglineBytes = 300

    /// One sentence about the site, for its front page and for search engines. It may be empty.
    package private(set) var tagline = ""
    /// Such as "#c2410c". Nil for the default.
    package private(set) var color: String?
    /// The name of an uploaded image.
    package private(set) var logoName: String?
    /// Nil follows each reader's browser.
    package private(set) var language: Language?

    /// What is left out stays as it is. Null or empty text brings back the default.
    mutating func update(from fields: JSONFields) throws(FieldError) {
        if let text = try Self.text("tagline", in: fields) {
            guard text.utf8.count <= Self.longestTaglineBytes else {
                throw FieldError("it is longer than \(Self.longestTaglineBytes) bytes", field: "tagline")
            }
            tagline = text
        }
        try Self.update(&color, "color", from: fields, expected: "a colour such as #c2410c") { text in
            text.wholeMatch(of: /#[0-9a-fA-F]{6}/) == nil ? nil : text.lowercased()
        }
        try Self.update(&logoName, "logo", from: fields, expected: "the name of an uploaded image") { text in
            text.wholeMatch(of: /[0-9a-f]{32}\.[a-z]{3}/) == nil ? nil : text
        }
        let codes = Language.allCases.map(\.rawValue).joined(separator: " or ")
        try Self.update(&language, "language", from: fields, expected: codes, parse: Language.init)
    }

    var json: JSONValue {
        ["tagline": tagline.isEmpty ? nil : tagline, "color": color, "logo": logoName, "language": language?.rawValue]
    }

    private static func update<Value>(
        _ value: inout Value?, _ name: String, from fields: JSONFields, expected: String, parse: (String) -> Value?
    ) throws(FieldError) {
        guard let text = try text(name, in: fields) else { return }
        let parsed = parse(text)
        guard parsed != nil || text.isEmpty else { throw FieldError("it must be \(expected)", field: name) }
        value = parsed
    }

    /// Nil if the member is left out, and empty if it is null.
    private static func text(_ name: String, in fields: JSONFields) throws(FieldError) -> String? {
        guard fields.has(name) else { return nil }
        return try fields.optional(name, .string)?.trimmed.withoutControlCharacters ?? ""
    }
}
