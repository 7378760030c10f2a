import HereaboutsFormats
import HereaboutsText

/// What all the ways of importing from WordPress share: its standard fields for a location, and the field `geo_public`,
/// by which an author can keep a location private.
///
/// ``WordPressExport`` reads WordPress's XML export, and ``WordPressJSON`` reads its REST API.
package enum WordPress {
    /// The pairs of custom fields in which a post may have its position, starting with WordPress's own standard.
    private static let coordinateFields = [
        (latitude: "geo_latitude", longitude: "geo_longitude"),
        (latitude: "latitude", longitude: "longitude"),
        (latitude: "lat", longitude: "lng"),
    ]
    /// The values of `geo_public` that hide a location. "2" is the Simple Location plug-in's "show only the name".
    private static let privateLocationValues: Set = ["0", "false", "2"]
    private static let unpublishedStatuses: Set = ["draft", "private", "pending", "future", "trash"]

    /// Makes records of the posts that the server fetched from a site. Messages name a post by its number among them.
    ///
    /// - Parameters:
    ///   - posts: The items of all the pages of the site's REST API.
    ///   - site: The site's address, for messages.
    ///   - isWhole: Whether these are all of the site's posts. If so, the server withdraws the stories of any others
    ///     that it imported earlier.
    package static func records(of posts: [JSONValue], site: String, isWhole: Bool) -> Records {
        var records = Records(file: site, format: .wordPressSite)
        // A fetched post has no line in a file, so its number stands in for one.
        records.addPosts(posts.enumerated().map { index, item in WordPressJSON.post(from: item, line: index + 1) })
        records.isWholeSite = isWhole
        return records
    }

    /// Takes the article out of a fetched post that comes with a position, since an import has no use for it.
    package static func droppingUnneededContent(of item: JSONValue) -> JSONValue {
        guard case .object(var members) = item, WordPressJSON.post(from: item, line: 0).hasPosition else { return item }
        members["content"] = nil
        return .object(members)
    }

    /// Sets a post's coordinates and address. If `geo_public` says that they are private, it sets the post's
    /// `restriction` too.
    ///
    /// - Parameter field: Gives the value of one of the post's custom fields.
    static func readLocation(into post: inout Post, field: (_ name: String) -> String?) {
        let names = coordinateFields.first { isFilled(field($0.latitude)) || isFilled(field($0.longitude)) }
        if let names {
            post.latitude = field(names.latitude)
            // A field called "lon" stands in if the pair's own longitude field is absent, as with "lat" and "lon".
            post.longitude = field(names.longitude) ?? field("lon")
        }
        post.address = field("geo_address")

        // The caller may already have given the post a geometry, such as a feed item's GeoRSS shape.
        let hasLocation =
            [post.latitude, post.longitude, post.address].contains(where: isFilled) || post.geometry != nil
        if hasLocation, hidesLocation(geoPublic: field("geo_public")) {
            post.restriction = .privateLocation
        }
    }

    /// Plug-ins export posts as spreadsheets. This marks the rows whose status says that they are unpublished, or whose
    /// `geo_public` says that their location is private.
    static func markRestrictedRows(inSpreadsheet records: inout Records) {
        // The heading "geo_public" becomes "geopublic".
        let names = records.columns.map(\.lowercasedAlphanumerics)
        let geoPublicColumn = names.firstIndex(of: "geopublic")
        var statusColumn = names.firstIndex(of: "poststatus")
        // Any spreadsheet may have a column called "Status". It is taken for a post's status only if the file also has
        // another column that is typical of WordPress.
        if statusColumn == nil, names.contains("geolatitude") || names.contains("permalink") {
            statusColumn = names.firstIndex(of: "status")
        }
        guard geoPublicColumn != nil || statusColumn != nil else { return }

        for index in records.rows.indices {
            // Looking up a cell gives nil if it is blank, or if the column is nil.
            let cells = records.rows[index].cells
            if let status = cells[statusColumn], unpublishedStatuses.contains(status.lowercased()) {
                records.rows[index].restriction = .unpublished
            } else if hidesLocation(geoPublic: cells[geoPublicColumn]) {
                records.rows[index].restriction = .privateLocation
            }
        }
    }

    /// A location is public unless `geo_public` says otherwise.
    private static func hidesLocation(geoPublic: String?) -> Bool {
        guard let geoPublic else { return false }
        return privateLocationValues.contains(geoPublic.lowercased())
    }

    private static func isFilled(_ text: String?) -> Bool {
        text?.isEmpty == false
    }
}
