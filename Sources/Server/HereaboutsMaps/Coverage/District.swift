import HereaboutsGeo
import HereaboutsOSM

/// A part of town whose stories are counted: a neighbourhood of the local map, or a square of a grid.
package struct District {
    /// What OpenStreetMap's `place` tag calls a part of a town, or a settlement that is too small to have parts.
    private static let neighborhoodKinds: Set = ["neighbourhood", "quarter", "suburb", "village", "hamlet"]
    /// The editor's map stays quick with this many.
    private static let mostNeighborhoods = 500
    /// The size of the circle that stands for a neighbourhood which is mapped as a point.
    private static let pointRadiusMeters = 250.0
    /// A grid has the smallest of these squares with which it is at most `mostSquaresAcross` wide.
    private static let squareSidesMeters = [250.0, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000]
    /// One for each of `columnNames`.
    private static let mostSquaresAcross = 12
    private static let columnNames = Array("ABCDEFGHIJKL")

    package let name: String
    /// Its outline, or a small circle if the map has it only as a point.
    package let area: Area

    /// The map's neighbourhoods that are nearest to a point.
    ///
    /// - Parameter reachMeters: How far from the point their centres may be.
    static func neighborhoods(on map: LocalMap, near center: Coordinate, reachMeters: Double) throws -> [District] {
        let places = try map.places().filter { $0.key == "place" && neighborhoodKinds.contains($0.value) }
        let measured = places.map { (place: $0, meters: center.distance(to: $0.bounds.center)) }
        let nearest = measured.filter { $0.meters <= reachMeters }.sorted { $0.meters < $1.meters }
        let districts = try nearest.prefix(mostNeighborhoods).map { try District($0.place, on: map) }

        // A neighbourhood is often mapped twice, as an outline and as a point for its label.
        let outlined = districts.filter { !$0.area.isCircle }
        let points = districts.filter { point in
            point.area.isCircle && !outlined.contains { $0.name == point.name && $0.holdsCenter(of: point) }
        }
        return outlined + points
    }

    /// The squares that cover a circle, named as in a street atlas, from "A1" in the north-west.
    static func squares(over circle: GeoCircle) -> [District] {
        let width = 2 * circle.radiusMeters
        let fittingSide = squareSidesMeters.first { width / $0 <= Double(mostSquaresAcross) }
        let side = fittingSide ?? width / Double(mostSquaresAcross)
        let countAcross = min(Int((width / side).rounded(.up)), mostSquaresAcross)
        let halfWidth = side * Double(countAcross) / 2

        func corner(row: Int, column: Int) -> Coordinate {
            circle.center.moved(north: halfWidth - Double(row) * side, east: Double(column) * side - halfWidth)
        }

        var squares: [District] = []
        for row in 0..<countAcross {
            for column in 0..<countAcross {
                let corners = [
                    corner(row: row, column: column), corner(row: row + 1, column: column),
                    corner(row: row + 1, column: column + 1), corner(row: row, column: column + 1),
                ]
                guard let area = try? Area(GeoPolygon(outline: corners)) else { continue }
                guard area.edgeDistance(from: circle.center) < circle.radiusMeters else { continue }
                squares.append(District(name: "\(columnNames[column])\(row + 1)", area: area))
            }
        }
        return squares
    }

    func holdsCenter(of other: District) -> Bool { area.contains(other.area.bounds.center) }
}

extension District {
    private init(_ place: MapPlace, on map: LocalMap) throws {
        let outline = try map.outline(ofPlace: place.id)
        let point = Area(GeoCircle(center: place.bounds.center, radiusMeters: Self.pointRadiusMeters))
        // A place that has no outline has no polygons, of which no area can be made.
        self.init(name: place.name, area: (try? Area(outline)) ?? point)
    }
}
