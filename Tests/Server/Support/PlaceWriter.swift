import Foundation
import HereaboutsGeo
import HereaboutsTesting

/// Writes a list of places in one format, choosing at random among the shapes that the format allows.
///
/// `RoundTripTests` imports what it writes. The extensions hold the formats.
struct PlaceWriter {
    enum Format: CaseIterable {
        case csv, workbook, kml, kmz, gpx, rss, atom, geoJSON, jsonLines, uMap, jsonRecords, arcGIS
    }

    /// A row of the file.
    struct Row {
        enum Position {
            case point(Coordinate)
            case blank
            /// Words stand where the numbers should.
            case unreadable
        }

        let title: String
        let position: Position

        var isBlank: Bool { latitude.isEmpty }

        var point: Coordinate? {
            guard case .point(let point) = position else { return nil }
            return point
        }

        /// The latitude as the file has it. It is empty for a blank position.
        var latitude: String { text(of: \.latitude) }
        /// The longitude as the file has it. It is empty for a blank position.
        var longitude: String { text(of: \.longitude) }

        private func text(of axis: KeyPath<Coordinate, Double>) -> String {
            switch position {
            case .point(let point): "\(point[keyPath: axis])"
            case .blank: ""
            case .unreadable: "soon"
            }
        }
    }

    /// The seeded source of every choice.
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
        case .geoJSON: Data(geoJSON(rows).utf8)
        case .jsonLines: Data(jsonLines(rows).utf8)
        case .uMap: Data(uMap(rows).utf8)
        case .jsonRecords: Data(jsonRecords(rows).utf8)
        case .arcGIS: Data(arcGIS(rows).utf8)
        }
    }

    /// Picks one at random.
    mutating func oneOf<Choice>(_ choices: [Choice]) -> Choice {
        choices[dice.pick(0...choices.count - 1)]
    }

    /// Cuts the rows into three runs, as folders or layers hold them. A run may be empty.
    mutating func groups(of rows: [Row]) -> [[Row]] {
        let cuts = [0, dice.pick(0...rows.count), dice.pick(0...rows.count), rows.count].sorted()
        return zip(cuts, cuts.dropFirst()).map { start, end in Array(rows[start..<end]) }
    }
}
