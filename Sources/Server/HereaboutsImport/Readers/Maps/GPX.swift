import HereaboutsText

/// Reads the waypoints of a GPX file. Its tracks and routes are journeys and not places, so they are left out.
enum GPX: XMLFormatReader {
    /// The name of a GPX file's outermost element.
    static let rootNames: Set = ["gpx"]

    static func records(in xml: XML, options: ImportOptions) throws(InputError) -> Records {
        var records = Records(file: xml.file, format: .gpx)
        var hasTrackOrRoute = false
        // `selecting` gets the names of an element and its parent, and the elements that it accepts are given whole to
        // `onElement`. It accepts waypoints (<wpt>), and also notices any track (<trk>) or route (<rte>).
        try xml.read(
            selecting: { name, _ in
                if name == "trk" || name == "rte" { hasTrackOrRoute = true }
                return name == "wpt"
            },
            onElement: { waypoint in
                records.addRow(line: waypoint.line, cells(of: waypoint))
            })
        if hasTrackOrRoute {
            records.addNote("its tracks and routes are lines, and were left out. Only waypoints are places")
        }
        return records
    }

    private static func cells(of waypoint: XML.Element) -> [NamedCell] {
        // A waypoint's comment (<cmt>) stands in for a missing description. Either may hold HTML, of which `shortText`
        // keeps the visible text, cut to the length of a blurb.
        let description = waypoint["desc"] ?? waypoint["cmt"]
        // GPX 1.1 has <link>, and GPX 1.0 has <url>.
        let link = waypoint["link"]?.attribute("href") ?? waypoint["url"]?.text
        return [
            NamedCell("name", waypoint["name"]?.text),
            NamedCell("description", description.map { HTML.shortText(of: $0.rawText) }),
            NamedCell("link", link),
            NamedCell("category", waypoint["type"]?.text),
            NamedCell("lat", waypoint.attribute("lat")),
            NamedCell("lon", waypoint.attribute("lon")),
        ]
    }
}
