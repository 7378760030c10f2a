import HereaboutsGeo
import HereaboutsOSM

/// A block of four tiles by four, with its shapes read and its labels placed, ready to be drawn.
///
/// Every label lies wholly inside one sheet. The tiles of a sheet draw the same labels in the same places, so a label
/// that crosses from one tile to the next is whole, whichever node draws each of them.
struct Sheet {
    struct ID: Hashable {
        let zoom: Int
        let column: Int
        let row: Int

        init(containing tile: MapTile) {
            zoom = tile.zoom
            column = tile.column / Sheet.tilesAcross
            row = tile.row / Sheet.tilesAcross
        }
    }

    /// A shape of the map in the sheet's pixels, cut down to the sheet and its margin.
    struct Figure {
        let name: String?
        let parts: [[Point]]
        let bounds: Box

        init(name: String?, parts: [[Point]]) {
            self.name = name
            self.parts = parts
            bounds = Box(around: parts.joined())
        }
    }

    /// Turns the world of ``WebMercator`` into pixels from the sheet's top left corner.
    struct Projection {
        private let worldSide: Double
        private let origin: Point

        init(_ id: ID) {
            worldSide = MapTile.side * Double(1 << id.zoom)
            origin = Point(Double(id.column), Double(id.row)) * Sheet.frame.size
        }

        func pixel(of point: Point) -> Point { point * worldSide - origin }

        func pixels(of box: Box) -> Box { Box(around: box.corners.map(pixel)) }

        func coordinate(of pixel: Point) -> Coordinate { WebMercator.coordinate(of: (pixel + origin) / worldSide) }
    }

    /// How many pixels outside a picture a shape may be and still show in it. It is over half the widest road.
    static let margin = 32.0
    private static let tilesAcross = 4
    /// At this zoom the map has the labels of cities and towns, but not yet those of their parts.
    private static let townZoom = 9
    private static let frame = Box(topLeft: .zero, bottomRight: Point(repeating: MapTile.side * Double(tilesAcross)))

    let projection: Projection
    /// The part of the sheet that the map has data for.
    let mapBounds: Box
    let figuresByKind: [MapShape.Kind: [Figure]]
    let labels: [Label]
    /// A measure of the memory that it takes.
    let pointCount: Int

    /// - Parameters:
    ///   - worldBounds: What the map covers of the world of ``WebMercator``.
    ///   - sea: The sea's rings, in that world.
    init(_ id: ID, of map: LocalMap, worldBounds: Box, sea: [[Point]]) throws {
        let projection = Projection(id)
        let reach = Self.frame.expanded(by: Self.margin)
        let southWest = projection.coordinate(of: Point(reach.topLeft.x, reach.bottomRight.y))
        let northEast = projection.coordinate(of: Point(reach.bottomRight.x, reach.topLeft.y))
        let shapes = try map.shapes(southWest: southWest, northEast: northEast, zoom: id.zoom)
        let shapesFromAfar = try map.shapes(southWest: southWest, northEast: northEast, zoom: Self.townZoom)
        let towns = Set(shapesFromAfar.filter { $0.kind == .localityLabel }.compactMap(\.name))

        let seaRings = sea.map { reach.clip(ring: $0.map(projection.pixel)) }.filter { !$0.isEmpty }
        // The sea stands in for the coastlines that it was made from.
        var figuresByKind: [MapShape.Kind: [Figure]] = [.coastline: [Figure(name: nil, parts: seaRings)]]
        for shape in shapes where shape.kind != .coastline {
            let parts = shape.parts.map { part in part.map { projection.pixel(of: WebMercator.point(of: $0)) } }
            let clipped = Self.clip(parts, of: shape.kind, to: reach)
            if !clipped.isEmpty {
                figuresByKind[shape.kind, default: []].append(Figure(name: shape.name, parts: clipped))
            }
        }

        let wholeMap = projection.pixels(of: worldBounds)
        self.projection = projection
        self.figuresByKind = figuresByKind
        mapBounds = Box(around: Self.frame.clip(ring: wholeMap.corners))
        labels = try LabelLayout.labels(for: figuresByKind, towns: towns, inside: mapBounds, zoom: id.zoom)
        pointCount = figuresByKind.values.joined().reduce(0) { $0 + $1.parts.joined().count }
    }

    private static func clip(_ parts: [[Point]], of kind: MapShape.Kind, to box: Box) -> [[Point]] {
        switch kind {
        case .coastline, .water, .park, .forest, .campus, .building:
            parts.map(box.clip(ring:)).filter { !$0.isEmpty }
        case .waterway, .rail, .path, .serviceRoad, .minorRoad, .mainRoad, .motorway:
            parts.flatMap(box.clip(line:))
        case .localityLabel, .placeLabel:
            parts.filter { !$0.isEmpty }
        }
    }
}
