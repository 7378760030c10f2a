import Foundation
import HereaboutsGeo
import HereaboutsText
import HereaboutsWire

/// What the editor chose for one import, or for every fetch of a followed site.
package struct ImportOptions: Sendable, JSONConvertible {
    package var isPublishing = false
    /// Columns that replace the recognised ones. An empty name means none.
    package var columns: [PlaceField: String] = [:]
    package var sheet: String?
    /// In place of the one that is detected or declared.
    package var encoding: String?
    /// For a file that does not say what its coordinates are in, such as "EPSG:2272".
    package var coordinateSystem: String?
    /// Whether to withdraw the posts that a site no longer lists, however many they are.
    package var withdrawsMany = false
    /// For rows that have none of their own.
    package var radiusMeters = 100.0
    /// Stories in any of these are left out.
    package var excludedCategories: [String] = []
    /// Stories published before this are left out.
    package var since: Date?
    /// The end of stories that have none of their own.
    package var expiry: Date?
    /// For times that give no zone, in place of the site's.
    package var timeZone: TimeZone?

    package init() {}

    package init(_ fields: JSONFields) throws(FieldError) {
        try fields.allowOnly([
            "publish", "columns", "sheet", "radius", "exclude_categories", "since", "expires", "time_zone", "encoding",
            "crs", "withdraw_missing",
        ])
        try fields.update(&isPublishing, "publish", .bool)
        try fields.update(&radiusMeters, "radius", .number(in: 1...50_000))
        try fields.update(&excludedCategories, "exclude_categories", .list(of: .string))
        (sheet, since, expiry) = (
            try fields.optional("sheet", .string), try fields.optional("since", .time),
            try fields.optional("expires", .time)
        )
        timeZone = try fields.optional("time_zone", .timeZone)
        encoding = try fields.optional("encoding", .string)
        coordinateSystem = try fields.optional("crs", .text("a code such as EPSG:2272", Self.coordinateSystem(named:)))
        try fields.update(&withdrawsMany, "withdraw_missing", .bool)
        guard let chosen = try fields.optional("columns", .object) else { return }
        try chosen.allowOnly(PlaceField.allCases.map(\.name))
        for field in PlaceField.allCases { columns[field] = try chosen.optional(field.name, .string) }
    }

    package var json: JSONValue {
        [
            "publish": isPublishing,
            "columns": JSONValue.object(Dictionary(uniqueKeysWithValues: columns.map { ($0.name, $1.json) })),
            "sheet": sheet, "radius": radiusMeters, "exclude_categories": excludedCategories, "since": since,
            "expires": expiry, "time_zone": timeZone?.identifier, "encoding": encoding, "crs": coordinateSystem,
            "withdraw_missing": withdrawsMany ? true : nil,
        ]
    }

    /// Nil unless the text is a code of EPSG's or Esri's. GDAL would also take the name of a file, or an address.
    package static func coordinateSystem(named text: String) -> String? {
        text.trimmed.uppercased().wholeMatch(of: /(?:(EPSG|ESRI):)?([0-9]{3,6})/).map { "\($0.1 ?? "EPSG"):\($0.2)" }
    }
}

/// What an import needs to know of the site that it is for.
package struct ImportContext {
    package var home: GeoCircle?
    package var timeZone: TimeZone?
    package var sensitiveCategories = CategoryMatcher([])
    package var now = Date()
    /// Some places that are on the map already.
    package var knownPoints: [Coordinate] = []
    /// The stories that are there already. It is asked only if a sheet may be joined to them.
    package var knownPosts: () throws -> PostIndex = { PostIndex() }

    package init() {}
}

/// Something that the editor must be told about a row.
package struct RowProblem: Sendable, JSONConvertible {
    package enum Kind: String, Sendable {
        /// The row is not imported.
        case rejected
        /// It waits in the review queue.
        case review
        /// Nothing is lost, but something was passed over or guessed.
        case note
    }

    package let kind: Kind
    package let error: InputError

    package init(_ kind: Kind, _ error: InputError) {
        (self.kind, self.error) = (kind, error)
    }

    package var json: JSONValue {
        ["kind": kind.rawValue, "file": error.file, "row": error.row ?? 0, "message": error.message]
    }
}
