import Foundation
import HereaboutsGeo
import HereaboutsTesting
import HereaboutsText

/// Writes a list of places in one format, choosing at random among the shapes that the format allows.
struct PlaceWriter {
    enum Format: CaseIterable {
        case csv, workbook, kml, kmz, gpx, rss, atom, geoJSON, jsonLines, uMap, jsonRecords, arcGIS
    }

    /// A row of the file.
    struct Row {
        enum Position {
            case point(Coordinate)
            case blank
            case unreadable
        }

        let title: String
        let position: Position

        var point: Coordinate? {
            guard case .point(let point) = position else { return nil }
            return point
        }

        var latitude: String { text(of: \.latitude) }
        var longitude: String { text(of: \.longitude) }

        private func text(of axis: KeyPath<Coordinate, Double>) -> String {
            switch position {
            case .point(let point): "\(point[keyPath: axis])"
            case .blank: ""
            case .unreadable: "soon"
            }
        }
    }

    var dice: Dice

    mutating func write(_ rows: [Row], as format: Format) -> Data {
        switch format {
        case .csv: Data(csv(rows).utf8)
        case .workbook: workbook(rows)
        case .kml: encodedXML(kml(rows))
        case .kmz: kmz(rows)
        case .gpx: encodedXML(gpx(rows))
        case .rss: encodedXML(rss(rows))
        case .atom: encodedXML(atom(rows))
        case .geoJSON: Data(#"{"type":"FeatureCollection","features":[\#(features(rows, separator: ","))]}"#.utf8)
        case .jsonLines: Data(features(rows, separator: any(["\n", "\r\n", "\n\n"])).utf8)
        case .uMap: Data(uMap(rows).utf8)
        case .jsonRecords: Data(jsonRecords(rows).utf8)
        case .arcGIS: Data(arcGIS(rows).utf8)
        }
    }

    private mutating func any<Choice>(_ choices: [Choice]) -> Choice {
        choices[dice.pick(0...choices.count - 1)]
    }

    /// The rows in one to three runs, as folders or layers hold them.
    private mutating func groups(of rows: [Row]) -> [[Row]] {
        let cuts = [0, dice.pick(0...rows.count), dice.pick(0...rows.count), rows.count].sorted()
        return zip(cuts, cuts.dropFirst()).map { Array(rows[$0..<$1]) }
    }

    // MARK: Sheets

    /// A header and its rows, with the columns in any order and under any of their usual names.
    private mutating func table(_ rows: [Row]) -> [[String]] {
        let axes = any([
            ["lat", "lon"], ["Latitude", "Longitude"], ["POINT_Y", "POINT_X"], ["stop_lat", "stop_lon"],
        ])
        let header = [any(["title", "Name", "HEADLINE"])] + axes
        let order = header.indices.shuffled(using: &dice)
        let table = [header] + rows.map { [$0.title, $0.latitude, $0.longitude] }
        return table.map { cells in order.map { cells[$0] } }
    }

    private mutating func csv(_ rows: [Row]) -> String {
        let separator = any([",", ";", "\t", "|"])
        let quotesAll = dice.chance(0.3)
        let lines = table(rows).map { cells in
            let quoted = cells.map { cell in
                let needsQuotes = quotesAll || cell.contains(separator) || cell.contains("\"")
                return needsQuotes ? "\"\(cell.replacing("\"", with: "\"\""))\"" : cell
            }
            return quoted.joined(separator: separator)
        }
        let lineEnd = any(["\n", "\r\n", "\r", "\n\n"])
        let start = any(["", "\u{FEFF}", "Our places" + lineEnd])
        return start + lines.joined(separator: lineEnd) + any(["", lineEnd])
    }

    private mutating func workbook(_ rows: [Row]) -> Data {
        var sharedStrings: [String] = []
        var sheet = ""
        var line = dice.pick(0...3)
        for cells in table(rows) {
            line += dice.pick(1...2)
            sheet += #"<row r="\#(line)">"#
            // A workbook leaves out its blank cells.
            for (column, text) in zip("ABC", cells) where !text.isEmpty {
                sheet += cell(text, at: "\(column)\(line)", sharedStrings: &sharedStrings)
            }
            sheet += "</row>"
        }
        let target = any(["worksheets/a.xml", "/xl/worksheets/a.xml"])
        return Sample.zip([
            "xl/workbook.xml": #"<workbook xmlns:r="r"><sheets><sheet name="A" r:id="1"/></sheets></workbook>"#,
            "xl/_rels/workbook.xml.rels": #"<Relationships><Relationship Id="1" Target="\#(target)"/></Relationships>"#,
            "xl/sharedStrings.xml": "<sst>\(sharedStrings.joined())</sst>",
            "xl/worksheets/a.xml": "<worksheet><sheetData>\(sheet)</sheetData></worksheet>",
        ])
    }

    private mutating func cell(_ text: String, at reference: String, sharedStrings: inout [String]) -> String {
        if Double(text) != nil, dice.chance(0.7) { return #"<c r="\#(reference)"><v>\#(text)</v></c>"# }
        let plainText = "<t>\(escaped(text))</t>"
        let richText =
            "<r><t>\(escaped(String(text.prefix(1))))</t></r><r><t>\(escaped(String(text.dropFirst())))</t></r>"
        let content = any([plainText, richText])
        if dice.chance(0.5) { return #"<c r="\#(reference)" t="inlineStr"><is>\#(content)</is></c>"# }
        sharedStrings.append("<si>\(content)</si>")
        return #"<c r="\#(reference)" t="s"><v>\#(sharedStrings.count - 1)</v></c>"#
    }

    // MARK: XML

    private func escaped(_ text: String) -> String {
        text.replacing("&", with: "&amp;").replacing("<", with: "&lt;")
    }

    private mutating func xmlText(_ text: String) -> String {
        let references = text.unicodeScalars.map { "&#\($0.value);" }.joined()
        return any([escaped(text), "<![CDATA[\(text)]]>", "\n  \(escaped(text))\n", references])
    }

    private mutating func encodedXML(_ document: String) -> Data {
        let utf16 = #"<?xml version="1.0" encoding="UTF-16"?>"# + document
        return any([
            Data(document.utf8),
            Data(("\u{FEFF}" + #"<?xml version="1.0"?><!-- Saved today -->"# + document).utf8),
            utf16.data(using: .utf16) ?? Data(),
        ])
    }

    private mutating func kml(_ rows: [Row]) -> String {
        var document = ""
        for group in groups(of: rows) {
            let placemarks = group.map { placemark($0) }.joined(separator: any(["", "\n"]))
            document += any([placemarks, "<Folder><name>Layer</name>\(placemarks)</Folder>"])
        }
        return #"<kml xmlns="http://www.opengis.net/kml/2.2"><Document><name>Map</name>\#(document)</Document></kml>"#
    }

    private mutating func placemark(_ row: Row) -> String {
        let tuple = row.longitude + any([",", ", "]) + row.latitude + any(["", ",0", ",12.5"])
        let point = "<Point><coordinates>\(any(["", "\n\t"]))\(tuple)</coordinates></Point>"
        let geometry = row.latitude.isEmpty ? "" : any([point, "<MultiGeometry>\(point)</MultiGeometry>"])
        // The camera's position is not the place's.
        let camera = any(["", "<LookAt><longitude>2</longitude><latitude>48</latitude></LookAt>"])
        return "<Placemark><name>\(xmlText(row.title))</name>\(camera)\(geometry)</Placemark>"
    }

    private mutating func kmz(_ rows: [Row]) -> Data {
        let layers = groups(of: rows)
        return Sample.zip([
            "doc.kml": kml(layers[0]), "files/a.kml": kml(layers[1]), "files/B.KML": kml(layers[2]), "icon.png": "",
        ])
    }

    private mutating func gpx(_ rows: [Row]) -> String {
        let waypoints = rows.map { row in
            let attributes = [#"lat="\#(row.latitude)""#, "lon='\(row.longitude)'"].shuffled(using: &dice)
            let height = any(["", "<ele>12</ele>"])
            return "<wpt \(attributes.joined(separator: " "))>\(height)<name>\(xmlText(row.title))</name></wpt>"
        }
        let metadata = any(["", "<metadata><name>Walk</name></metadata>"])
        return #"<gpx xmlns="http://www.topografix.com/GPX/1/1">\#(metadata)\#(waypoints.joined())</gpx>"#
    }

    private static let feedNamespaces =
        #"xmlns:georss="http://www.georss.org/georss" xmlns:gml="http://www.opengis.net/gml" "#
        + #"xmlns:geo="http://www.w3.org/2003/01/geo/wgs84_pos#""#

    private mutating func feedPosition(_ row: Row) -> String {
        guard !row.latitude.isEmpty else { return "" }
        let gml = { (attributes: String, position: String) in
            "<georss:where><gml:Point\(attributes)><gml:pos>\(position)</gml:pos></gml:Point></georss:where>"
        }
        let w3c = "<geo:lat>\(row.latitude)</geo:lat><geo:long>\(row.longitude)</geo:long>"
        return any([
            "<georss:point>\(row.latitude) \(row.longitude)</georss:point>",
            gml("", "\(row.latitude) \(row.longitude)"),
            gml(#" srsName="urn:ogc:def:crs:OGC:1.3:CRS84""#, "\(row.longitude) \(row.latitude)"),
            gml(#" srsDimension="3""#, "\(row.latitude) \(row.longitude) 12"),
            w3c,
            "<geo:Point>\(w3c)</geo:Point>",
        ])
    }

    private mutating func rss(_ rows: [Row]) -> String {
        let items = rows.enumerated().map { number, row in
            let identity = any(["<guid>https://example.org/\(number)</guid>", "<link>/\(number)</link>"])
            return "<item><title>\(xmlText(row.title))</title>\(identity)\(feedPosition(row))</item>"
        }
        return "<rss \(Self.feedNamespaces)><channel><link>https://example.org/</link>\(items.joined())</channel></rss>"
    }

    private mutating func atom(_ rows: [Row]) -> String {
        let entries = rows.enumerated().map { number, row in
            let title = any([
                "<title>\(xmlText(row.title))</title>", #"<title type="html">\#(escaped(escaped(row.title)))</title>"#,
            ])
            return "<entry><id>tag:example.org,2026:\(number)</id>\(title)\(feedPosition(row))</entry>"
        }
        return #"<feed xmlns="http://www.w3.org/2005/Atom" \#(Self.feedNamespaces)>\#(entries.joined())</feed>"#
    }

    // MARK: JSON

    private func jsonNumber(_ text: String) -> String {
        text.isEmpty ? "null" : Double(text) == nil ? text.json.line : text
    }

    private mutating func features(_ rows: [Row], separator: String) -> String {
        let features = rows.map { row in
            let position = "[\(jsonNumber(row.longitude)),\(jsonNumber(row.latitude))\(any(["", ",12"]))]"
            let point = #"{"type":"Point","coordinates":\#(position)}"#
            let geometry = any([
                point,
                #"{"coordinates":[\#(position)],"type":"MultiPoint"}"#,
                #"{"type":"GeometryCollection","geometries":[\#(point)]}"#,
            ])
            let members = [
                #""type":"Feature""#, #""properties":{"name":\#(row.title.json.line)}"#,
                #""geometry":\#(row.latitude.isEmpty ? "null" : geometry)"#,
            ]
            return "{\(members.shuffled(using: &dice).joined(separator: ","))}"
        }
        return features.joined(separator: separator)
    }

    private mutating func uMap(_ rows: [Row]) -> String {
        let layers = groups(of: rows).map {
            #"{"type":"FeatureCollection","features":[\#(features($0, separator: ","))],"_umap_options":{"name":"L"}}"#
        }
        let center = #""geometry":{"type":"Point","coordinates":[2,48]}"#
        return #"{"type":"umap",\#(center),"properties":{"name":"Map"},"layers":[\#(layers.joined(separator: ","))]}"#
    }

    private mutating func jsonRecords(_ rows: [Row]) -> String {
        let isNested = dice.chance(0.5)
        let records = rows.map { row in
            let axes = #""latitude":\#(jsonNumber(row.latitude)),"longitude":\#(jsonNumber(row.longitude))"#
            return #"{"title":\#(row.title.json.line),\#(isNested ? #""location":{\#(axes)}"# : axes)}"#
        }
        let wrapper = any(["[LIST]", #"{"data":[LIST]}"#, #"{"success":true,"result":{"records":[LIST]}}"#])
        return wrapper.replacing("LIST", with: records.joined(separator: any([",", ",\n"])))
    }

    private mutating func arcGIS(_ rows: [Row]) -> String {
        let features = rows.map { row in
            let geometry = any([
                #"{"x":\#(jsonNumber(row.longitude)),"y":\#(jsonNumber(row.latitude))}"#,
                #"{"points":[[\#(jsonNumber(row.longitude)),\#(jsonNumber(row.latitude))]]}"#,
            ])
            let member = row.latitude.isEmpty ? any(["", #","geometry":null"#]) : #","geometry":\#(geometry)"#
            return #"{"attributes":{"NAME":\#(row.title.json.line)}\#(member)}"#
        }
        return #"{"spatialReference":{"wkid":4326},"features":[\#(features.joined(separator: ","))]}"#
    }
}
