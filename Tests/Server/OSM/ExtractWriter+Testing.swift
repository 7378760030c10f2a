import Foundation
import HereaboutsGeo
import HereaboutsOSM

extension ExtractWriter {
    /// An extract with only the one street that a map needs, Far Road, which is 5 km south of `Coordinate.home`.
    static var withOneStreet: ExtractWriter {
        var extract = ExtractWriter()
        extract.addRoad("Far Road", through: [.at(0, -5000), .at(100, -5000)])
        return extract
    }

    mutating func addRoad(_ name: String, through coordinates: [Coordinate], highway: String = "residential") {
        addWay(through: coordinates, tags: ["highway": highway, "name": name])
    }

    /// The map's file is deleted at once, which an open map survives.
    func makeMap() throws -> LocalMap {
        let scratch = try Scratch()
        defer { withExtendedLifetime(scratch) {} }
        try write(to: scratch["test.osm.pbf"].path)
        try MapBuilder.build(fromExtract: scratch["test.osm.pbf"].path, named: "test.osm.pbf", to: scratch["map"].path)
        return try LocalMap(path: scratch["map"].path)
    }
}
