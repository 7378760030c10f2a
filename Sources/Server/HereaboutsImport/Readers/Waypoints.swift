import HereaboutsGeo
import HereaboutsText

/// Reads the waypoints of a GPX file. Tracks and routes are journeys, and not places.
enum Waypoints {
    static func records(in xml: XML) throws(InputError) -> Records {
        var records = Records(file: xml.file, format: "GPX")
        var hasJourney = false
        let isWanted = { (name: String, _: String?) in
            hasJourney = hasJourney || name == "trk" || name == "rte"
            return name == "wpt"
        }
        try xml.read(where: isWanted) { point in
            records.add(
                line: point.line,
                [
                    ("name", point["name"]?.text),
                    ("description", (point["desc"] ?? point["cmt"]).map { HTML.text(of: $0.rawText) }),
                    ("link", point["link"]?.attribute("href") ?? point["url"]?.text), ("category", point["type"]?.text),
                    ("lat", point.attribute("lat")), ("lon", point.attribute("lon")),
                ])
        }
        if hasJourney {
            records.notes.append(
                InputError(
                    file: xml.file, "its tracks and routes are lines, and were left out. Only waypoints are places"))
        }
        return records
    }
}
