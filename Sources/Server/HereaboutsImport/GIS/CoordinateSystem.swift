import HereaboutsGeo
import HereaboutsText

/// What PROJ's database says of a coordinate system.
struct CoordinateSystem {
    /// Maps often run on past the edge of their zone, but not by more than this.
    private static let marginDegrees = 5.0

    /// Whether its coordinates are degrees, as those of an older datum are.
    let isGeographic: Bool
    /// Whether its own definition puts the northing, or the latitude, first.
    let isNorthingFirst: Bool
    /// The area that it is meant for: south, west, north and east.
    private let box: [Double]?

    /// - Parameter definition: In WKT 2.
    init(definition: String) {
        isGeographic = definition.trimmed.hasPrefix("GEOGCRS")
        isNorthingFirst = definition.firstMatch(of: /AXIS\["[^"]*",(\w+)/)?.1 == "north"
        let numbers = definition.firstMatch(of: /BBOX\[([-0-9.,]+)\]/)?.1.split(separator: ",").compactMap {
            Double($0)
        }
        box = numbers?.count == 4 ? numbers : nil
    }

    /// False for a point that is far from where the system is used, which shows that its numbers were in another.
    func covers(_ point: Coordinate) -> Bool {
        guard let box else { return true }
        let south = box[0] - Self.marginDegrees
        let west = box[1] - Self.marginDegrees
        let north = box[2] + Self.marginDegrees
        let east = box[3] + Self.marginDegrees
        let isEastOfStart = point.longitude >= west
        let isWestOfEnd = point.longitude <= east
        let crossesAntimeridian = box[1] > box[3]
        let isWithinLongitudes = crossesAntimeridian ? isEastOfStart || isWestOfEnd : isEastOfStart && isWestOfEnd
        return isWithinLongitudes && point.latitude >= south && point.latitude <= north
    }
}
