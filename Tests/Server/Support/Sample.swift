import Foundation
import HereaboutsFuzz
import HereaboutsGeo
import HereaboutsHTTP
import HereaboutsText

/// Builds what other people's software writes, for tests of imports and geocoding.
enum Sample {
    /// The Nominatim geocoder's answer to a search.
    ///
    /// A match's rank says how exact it is: 30 is a house, and 16 is a town.
    static func nominatim(_ matches: (point: Coordinate, rank: Int)...) -> Response {
        let results = matches.map { point, rank -> JSONValue in
            ["lat": "\(point.latitude)", "lon": "\(point.longitude)", "place_rank": rank, "display_name": "A match"]
        }
        return Response(json: results.json)
    }

    /// A post in a WordPress export, to be put in a `feed(_:)`. Its slug and its link are made from its title.
    ///
    /// - Parameter meta: The post's custom fields.
    static func post(
        _ id: Int, _ title: String, status: String = "publish", category: String = "News",
        meta: KeyValuePairs<String, String> = [:]
    ) -> String {
        let slug = title.lowercased().replacing(" ", with: "-")
        let customFields = meta.map { key, value in
            """
            <wp:postmeta><wp:meta_key>\(key)</wp:meta_key>\
            <wp:meta_value><![CDATA[\(value)]]></wp:meta_value></wp:postmeta>
            """
        }
        return """
            <item><title>\(title)</title><link>https://www.example.org/2020/\(slug)/</link>
            <content:encoded><![CDATA[<p>About <b>\(title)</b>&hellip;</p>]]></content:encoded>\
            <category domain="category">\(category)</category>
            <wp:post_id>\(id)</wp:post_id><wp:post_date_gmt>2020-03-01 15:00:00</wp:post_date_gmt>\
            <wp:post_type>post</wp:post_type>
            <wp:post_name>\(slug)</wp:post_name><wp:status>\(status)</wp:status>\(customFields.joined())</item>
            """
    }

    /// An RSS feed of some `<item>` elements, with the namespaces of WordPress and GeoRSS.
    static func feed(_ items: String...) -> String {
        """
        <?xml version="1.0" encoding="UTF-8"?>
        <rss version="2.0" xmlns:wp="http://wordpress.org/export/1.2/" \
        xmlns:content="http://purl.org/rss/1.0/modules/content/"
         xmlns:georss="http://www.georss.org/georss"><channel><title>The Paper</title>
        \(items.joined(separator: "\n"))
        </channel></rss>
        """
    }

    /// A CSV file of a header and some rows.
    static func csv(header: String, rows: [String]) -> String {
        ([header] + rows).joined(separator: "\n")
    }

    /// A zip archive of files, given by name and text.
    ///
    /// - Parameter claimedSize: A false size for the archive to state for each file, in bytes.
    static func zip(_ entries: KeyValuePairs<String, String>, claiming claimedSize: Int? = nil) -> Data {
        Data(zipping: entries.map { ($0, $1) }, claiming: claimedSize)
    }
}
