import Foundation
import HereaboutsGeo
import HereaboutsOSM

/// A rough sketch of the middle of Philadelphia, which gives the guides' screenshots their streets. It is no survey, and
/// has nothing from OpenStreetMap.
///
/// A position is (along, across): metres east along Market Street from City Hall, and metres north across it.
enum SketchedCity {
    private static let cityHall = Coordinate(latitude: 39.9524, longitude: -75.1636)
    /// The grid is turned clockwise from the compass by this much.
    private static let turnRadians = 9.6 * Double.pi / 180
    private static let mainStreets: Set = ["Market", "Broad", "Vine", "Spring Garden", "Walnut", "6th"]

    private static let northSouthStreets: KeyValuePairs<String, Double> = [
        "40th": -3300, "38th": -3000, "36th": -2650, "34th": -2400, "32nd": -2150, "23rd": -1260, "22nd": -1130,
        "21st": -990, "20th": -825, "19th": -690, "18th": -555, "17th": -420, "16th": -285, "15th": -150, "Broad": 0,
        "13th": 185, "12th": 320, "11th": 455, "10th": 590, "9th": 725, "8th": 860, "7th": 995, "6th": 1130,
        "5th": 1265, "4th": 1420, "3rd": 1560, "2nd": 1730, "Front": 1870,
    ]
    private static let eastWestStreets: KeyValuePairs<String, Double> = [
        "Morris": -2700, "Dickinson": -2400, "Wharton": -2100, "Ellsworth": -1800, "Christian": -1440,
        "Catharine": -1320, "Fitzwater": -1200, "Bainbridge": -1090, "South": -980, "Lombard": -870, "Pine": -770,
        "Spruce": -610, "Locust": -480, "Walnut": -340, "Chestnut": -170, "Market": 0, "Arch": 230, "Race": 440,
        "Vine": 650, "Callowhill": 830, "Spring Garden": 1130, "Green": 1260, "Wallace": 1470, "Brown": 1750,
        "Poplar": 2000, "Thompson": 2250, "Master": 2450, "Oxford": 2750, "Berks": 3200,
    ]

    static var extract: ExtractWriter {
        var extract = ExtractWriter()
        for (name, along) in northSouthStreets {
            extract.addWay(through: eastWestStreets.map { point(along, $0.value) }, tags: tags(ofStreet: name))
        }
        for (name, across) in eastWestStreets {
            extract.addWay(through: northSouthStreets.map { point($0.value, across) }, tags: tags(ofStreet: name))
        }
        addSquares(to: &extract)
        addRivers(to: &extract)
        return extract
    }

    private static func addSquares(to extract: inout ExtractWriter) {
        let squares = [
            ("Rittenhouse Square", -690.0, -440.0), ("Logan Square", -690, 545), ("Washington Square", 1040, -440),
            ("Franklin Square", 1040, 545), ("Independence Square", 1197, -255),
        ]
        let halfWidthMeters = 75.0
        for (name, along, across) in squares {
            let corners = [(-1.0, -1.0), (1, -1), (1, 1), (-1, 1)].map {
                point(along + $0.0 * halfWidthMeters, across + $0.1 * halfWidthMeters)
            }
            extract.addArea(corners: corners, tags: ["leisure": "park", "name": name])
        }
    }

    private static func addRivers(to extract: inout ExtractWriter) {
        let delaware = [
            (2500.0, -2700.0), (2100, -1000), (2030, 300), (2250, 1500), (3300, 2700), (3400, 1800), (2900, 900),
            (2800, -900), (3200, -2700),
        ]
        extract.addArea(corners: delaware.map(point), tags: ["natural": "water", "name": "Delaware River"])

        let eastBank = [(-2500.0, -2700.0), (-1900, -1200), (-1400, -200), (-1400, 600), (-2000, 1250), (-2900, 3200)]
        let westBank = eastBank.reversed().map { ($0.0 - 130, $0.1) }
        extract.addArea(
            corners: (eastBank + westBank).map(point), tags: ["natural": "water", "name": "Schuylkill River"])
    }

    private static func tags(ofStreet name: String) -> [String: String] {
        ["highway": mainStreets.contains(name) ? "primary" : "residential", "name": "\(name) Street"]
    }

    private static func point(_ along: Double, _ across: Double) -> Coordinate {
        cityHall.moved(
            north: across * cos(turnRadians) - along * sin(turnRadians),
            east: along * cos(turnRadians) + across * sin(turnRadians))
    }
}

extension TestServer {
    /// Gives the site the streets of ``SketchedCity``, but only if the guides' screenshots are being taken.
    func addStreetsForScreenshots() throws {
        guard Browser.isTakingScreenshots else { return }
        let path = scratch["sketch.osm.pbf"].path
        try SketchedCity.extract.write(to: path)
        try importTownMap(fromPath: path)
    }
}
