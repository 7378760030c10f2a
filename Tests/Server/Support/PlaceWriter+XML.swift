import Foundation
import HereaboutsTesting

/// KML, KMZ, GPX, RSS and Atom.
extension PlaceWriter {
    /// Escapes text for the inside of an element.
    func escaped(_ text: String) -> String {
        text.replacing("&", with: "&amp;").replacing("<", with: "&lt;")
    }

    /// The text of an element: escaped, as CDATA, padded with white space, or as character references.
    private mutating func xmlText(_ text: String) -> String {
        let references = text.unicodeScalars.map { "&#\($0.value);" }.joined()
        return oneOf([escaped(text), "<![CDATA[\(text)]]>", "\n  \(escaped(text))\n", references])
    }

    /// A document's bytes: plain UTF-8, UTF-8 after a byte order mark and a prologue, or UTF-16.
    mutating func encodedXML(_ document: String) -> Data {
        let utf16 = #"<?xml version="1.0" encoding="UTF-16"?>"# + document
        return oneOf([
            Data(document.utf8),
            Data(("\u{FEFF}" + #"<?xml version="1.0"?><!-- Saved today -->"# + document).utf8),
            utf16.data(using: .utf16) ?? Data(),
        ])
    }

    mutating func kml(_ rows: [Row]) -> String {
        var document = ""
        for group in groups(of: rows) {
            let placemarks = group.map { placemark($0) }.joined(separator: oneOf(["", "\n"]))
            document += oneOf([placemarks, "<Folder><name>Layer</name>\(placemarks)</Folder>"])
        }
        return #"<kml xmlns="http://www.opengis.net/kml/2.2"><Document><name>Map</name>\#(document)</Document></kml>"#
    }

    private mutating func placemark(_ row: Row) -> String {
        let coordinates = row.longitude + oneOf([",", ", "]) + row.latitude + oneOf(["", ",0", ",12.5"])
        let padding = oneOf(["", "\n\t"])
        let point = "<Point><coordinates>\(padding)\(coordinates)</coordinates></Point>"
        let geometry = row.isBlank ? "" : oneOf([point, "<MultiGeometry>\(point)</MultiGeometry>"])
        // The camera's position is not the place's.
        let camera = oneOf(["", "<LookAt><longitude>2</longitude><latitude>48</latitude></LookAt>"])
        return "<Placemark><name>\(xmlText(row.title))</name>\(camera)\(geometry)</Placemark>"
    }

    /// A zip archive with the rows spread over three KML files, beside an image.
    mutating func kmz(_ rows: [Row]) -> Data {
        let layers = groups(of: rows)
        return Sample.zip([
            "doc.kml": kml(layers[0]), "files/a.kml": kml(layers[1]), "files/B.KML": kml(layers[2]), "icon.png": "",
        ])
    }

    mutating func gpx(_ rows: [Row]) -> String {
        let waypoints = rows.map { row in
            let attributes = [#"lat="\#(row.latitude)""#, "lon='\(row.longitude)'"].shuffled(using: &dice)
            let height = oneOf(["", "<ele>12</ele>"])
            return "<wpt \(attributes.joined(separator: " "))>\(height)<name>\(xmlText(row.title))</name></wpt>"
        }
        let metadata = oneOf(["", "<metadata><name>Walk</name></metadata>"])
        return #"<gpx xmlns="http://www.topografix.com/GPX/1/1">\#(metadata)\#(waypoints.joined())</gpx>"#
    }

    private static let feedNamespaces =
        #"xmlns:georss="http://www.georss.org/georss" xmlns:gml="http://www.opengis.net/gml" "#
        + #"xmlns:geo="http://www.w3.org/2003/01/geo/wgs84_pos#""#

    /// An item's position in GeoRSS, GML or the W3C's vocabulary. CRS84 puts the longitude first.
    private mutating func feedPosition(_ row: Row) -> String {
        guard !row.isBlank else { return "" }
        let gml = { (attributes: String, position: String) in
            "<georss:where><gml:Point\(attributes)><gml:pos>\(position)</gml:pos></gml:Point></georss:where>"
        }
        let w3c = "<geo:lat>\(row.latitude)</geo:lat><geo:long>\(row.longitude)</geo:long>"
        return oneOf([
            "<georss:point>\(row.latitude) \(row.longitude)</georss:point>",
            gml("", "\(row.latitude) \(row.longitude)"),
            gml(#" srsName="urn:ogc:def:crs:OGC:1.3:CRS84""#, "\(row.longitude) \(row.latitude)"),
            gml(#" srsDimension="3""#, "\(row.latitude) \(row.longitude) 12"),
            w3c,
            "<geo:Point>\(w3c)</geo:Point>",
        ])
    }

    mutating func rss(_ rows: [Row]) -> String {
        let items = rows.enumerated().map { number, row in
            let identity = oneOf(["<guid>https://example.org/\(number)</guid>", "<link>/\(number)</link>"])
            return "<item><title>\(xmlText(row.title))</title>\(identity)\(feedPosition(row))</item>"
        }
        return "<rss \(Self.feedNamespaces)><channel><link>https://example.org/</link>\(items.joined())</channel></rss>"
    }

    mutating func atom(_ rows: [Row]) -> String {
        let entries = rows.enumerated().map { number, row in
            let textTitle = "<title>\(xmlText(row.title))</title>"
            // HTML inside XML is escaped once for each.
            let htmlTitle = #"<title type="html">\#(escaped(escaped(row.title)))</title>"#
            let title = oneOf([textTitle, htmlTitle])
            return "<entry><id>tag:example.org,2026:\(number)</id>\(title)\(feedPosition(row))</entry>"
        }
        return #"<feed xmlns="http://www.w3.org/2005/Atom" \#(Self.feedNamespaces)>\#(entries.joined())</feed>"#
    }
}
