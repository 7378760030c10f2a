import Foundation
import HereaboutsGeo
import HereaboutsText
import HereaboutsWire

/// What an editor chose for one import, or for every fetch of a followed site (a website or feed that the server
/// imports again at intervals). It is sent and stored as JSON.
package struct ImportOptions: Sendable, JSONConvertible {
    /// The radii that an editor or a feed may give to a point.
    static let allowedRadiusMeters = 1.0...50_000.0

    /// Whether to publish the stories. If not, new stories are drafts, and those that the server has already keep their
    /// status.
    package var isPublishing = false
    /// For each field of a place, the name of the file's column to read it from, instead of the column that the import
    /// would recognise by its heading. An empty name means that no column is read for that field.
    package var columns: [PlaceField: String] = [:]
    /// The name of the workbook's sheet to read. Nil for the first that has locations.
    package var sheet: String?
    /// The text encoding to use in place of the one that is detected or declared.
    package var encoding: String?
    /// The code, such as "EPSG:2272", for a file that does not say what its coordinates are in.
    package var coordinateSystem: String?
    /// Whether to withdraw (unpublish) the stories whose articles a site no longer lists, however many they are.
    /// Without this, the server does so only if they are few.
    package var allowsMassWithdrawal = false
    /// The radius for rows that have none of their own.
    package var radiusMeters = 100.0
    /// Stories in any of these categories are left out.
    package var excludedCategories: [String] = []
    /// Stories that were published before this date are left out.
    package var since: Date?
    /// When stories stop being shown, if their rows give no end.
    package var expiry: Date?
    /// The zone for times that give none, in place of the one in the server's settings.
    package var timeZone: TimeZone?
    /// Whether to keep what an import has no use for: a table's blank rows, and the articles of posts that come with a
    /// position. It is for commands that answer every row, and is not part of the JSON.
    package var keepsEverything = false

    package init() {}

    package init(_ fields: JSONFields) throws(FieldError) {
        try fields.allowOnly([
            "publish", "columns", "sheet", "radius", "exclude_categories", "since", "expires", "time_zone", "encoding",
            "crs", "withdraw_missing",
        ])
        // `update` leaves a property at its default if the JSON does not give it.
        try fields.update(&isPublishing, "publish", .bool)
        try fields.update(&radiusMeters, "radius", .number(in: Self.allowedRadiusMeters))
        try fields.update(&excludedCategories, "exclude_categories", .list(of: .string))
        sheet = try fields.optional("sheet", .string)
        since = try fields.optional("since", .time)
        expiry = try fields.optional("expires", .time)
        timeZone = try fields.optional("time_zone", .timeZone)
        encoding = try fields.optional("encoding", .string)
        coordinateSystem = try fields.optional("crs", .text("a code such as EPSG:2272", Self.coordinateSystem(named:)))
        try fields.update(&allowsMassWithdrawal, "withdraw_missing", .bool)

        guard let chosenColumns = try fields.optional("columns", .object) else { return }
        try chosenColumns.allowOnly(PlaceField.allCases.map(\.name))
        for field in PlaceField.allCases {
            columns[field] = try chosenColumns.optional(field.name, .string)
        }
    }

    package var json: JSONValue {
        let columnsByFieldName = Dictionary(uniqueKeysWithValues: columns.map { ($0.key.name, $0.value.json) })
        return [
            "publish": isPublishing,
            "columns": JSONValue.object(columnsByFieldName),
            "sheet": sheet,
            "radius": radiusMeters,
            "exclude_categories": excludedCategories,
            "since": since,
            "expires": expiry,
            "time_zone": timeZone?.identifier,
            "encoding": encoding,
            "crs": coordinateSystem,
            // This is consent to one import, and not a lasting option. It is written only when it is true.
            "withdraw_missing": allowsMassWithdrawal ? true : nil,
        ]
    }

    /// Gives "EPSG:2272" for "epsg:2272" or "2272". Nil unless the text is a code from one of the two registers of
    /// coordinate systems, EPSG and ESRI.
    ///
    /// Nothing else may be passed as a system to GDAL, the outside program that converts coordinates, since it would
    /// also take a file's path or a web address.
    package static func coordinateSystem(named text: String) -> String? {
        let pattern = /(?:(?<authority>EPSG|ESRI):)?(?<number>[0-9]{3,6})/
        guard let match = text.trimmed.uppercased().wholeMatch(of: pattern) else { return nil }
        return "\(match.authority ?? "EPSG"):\(match.number)"
    }
}
