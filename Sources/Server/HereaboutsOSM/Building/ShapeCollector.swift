import Foundation

/// Gathers what the base map draws. A shape is stored once for each level of detail at which it shows.
struct ShapeCollector {
    /// Higher zooms show the same as this one.
    static let highestZoom = 20
    /// Not a real zoom. Coastlines are stored under it once more, so that they can all be read without other shapes.
    static let coastlineZoom = highestZoom + 1
    /// The zooms of each level of detail. The last level has every point.
    private static let levels = [0..<8, 8..<11, 11..<14, 14..<highestZoom + 1]
    /// Simplifying moves a line by at most this much at the highest zoom of its level.
    private static let tolerancePixels = 0.5
    /// An area shows once it is this wide, and its label once there is room for a word or two.
    private static let leastAreaPixels = 4.0
    private static let leastLabelledPixels = 80.0
    /// A large place's label shows no sooner than this, to leave room for the names of towns.
    private static let firstPlaceLabelZoom = 12
    private static let tilePixels = 256.0
    /// The squares of this zoom are about 500 m wide. Smaller ones would hold too few shapes to be worth a row.
    private static let finestGridZoom = 16

    /// Shapes share a batch if they have the same zooms, and their middles are in the same square of a grid.
    private struct BatchKey: Hashable {
        var firstZoom: Int
        var level: Range<Int>
        var column: Int
        var row: Int
    }

    private var batches: [BatchKey: ShapeBatch] = [:]
    /// A shape that is wider than a square has a batch of its own, or it would bring the others into every view.
    private var wideShapes: [(key: BatchKey, value: ShapeBatch)] = []
    private var scratch = BlobWriter()

    mutating func add(_ element: MapElement, _ geometry: ElementGeometry) {
        guard !element.isNode else { return }
        if geometry.isClosed, let style = ShapeStyle(areaOf: element) {
            let zoom = Self.firstZoom(atWhich: MapBox(geometry.parts), spansPixels: Self.leastAreaPixels)
            add(style.kind, name: nil, parts: geometry.parts, firstZoom: max(zoom, style.firstZoom))
        }
        if element.isWay, let style = ShapeStyle(lineOf: element) {
            let name = style.kind == .coastline || style.kind == .rail ? nil : element[.name]
            add(style.kind, name: name, parts: geometry.parts, firstZoom: style.firstZoom)
            if style.kind == .coastline {
                addToCoastlines(geometry.parts)
            }
        }
    }

    mutating func addLabel(of place: NewPlace) {
        guard let style = ShapeStyle(labelOf: place) else { return }
        var zoom = style.firstZoom
        if style.kind == .placeLabel, !place.outline.isEmpty {
            let zoomWithRoom = Self.firstZoom(atWhich: MapBox(place.parts), spansPixels: Self.leastLabelledPixels)
            zoom = min(zoom, max(zoomWithRoom, Self.firstPlaceLabelZoom))
        }
        add(style.kind, name: place.name, parts: [[place.parts.middle]], firstZoom: zoom)
    }

    func write(to store: NewMapFileStore) throws {
        let sorted = (wideShapes + batches).sorted { one, other in
            let oneRank = (one.key.firstZoom, one.key.level.lowerBound, one.key.row, one.key.column)
            let otherRank = (other.key.firstZoom, other.key.level.lowerBound, other.key.row, other.key.column)
            return oneRank < otherRank
        }
        for (key, batch) in sorted {
            try store.add(batch, zooms: max(key.firstZoom, key.level.lowerBound)..<key.level.upperBound)
        }
    }

    private mutating func add(_ kind: MapShape.Kind, name: String?, parts: [[MapPoint]], firstZoom: Int) {
        let box = MapBox(parts)
        for level in Self.levels where firstZoom < level.upperBound {
            let isLastLevel = level.contains(Self.highestZoom)
            let shown = isLastLevel ? parts : Self.simplified(parts, in: box, forZoom: level.upperBound - 1)
            guard !shown.isEmpty else { continue }

            // A square is half as wide as a tile at the first zoom that uses it.
            let gridZoom = min(max(firstZoom, level.lowerBound) + 1, Self.finestGridZoom)
            let side = (2 * MapPoint.halfTurn) >> gridZoom
            let key = BatchKey(
                firstZoom: firstZoom, level: level, column: box.center.x / side, row: box.center.y / side)
            if max(box.east - box.west, box.north - box.south) > 2 * side {
                var batch = ShapeBatch()
                batch.add(kind, name: name, parts: shown, in: box, scratch: &scratch)
                wideShapes.append((key, batch))
            } else {
                batches[key, default: ShapeBatch()].add(kind, name: name, parts: shown, in: box, scratch: &scratch)
            }
        }
    }

    private mutating func addToCoastlines(_ parts: [[MapPoint]]) {
        let zoom = Self.coastlineZoom
        var batch = ShapeBatch()
        batch.add(.coastline, name: nil, parts: parts, in: MapBox(parts), scratch: &scratch)
        wideShapes.append((BatchKey(firstZoom: zoom, level: zoom..<zoom + 1, column: 0, row: 0), batch))
    }

    /// A ring that shrinks to a line is left out.
    private static func simplified(_ parts: [[MapPoint]], in box: MapBox, forZoom zoom: Int) -> [[MapPoint]] {
        let tolerance = tolerancePixels * unitsPerPixel(atZoom: zoom) * box.center.eastScale
        return parts.compactMap { part in
            let simple = part.simplified(tolerance: tolerance)
            return part.isRing && !simple.isRing ? nil : simple
        }
    }

    private static func firstZoom(atWhich box: MapBox, spansPixels pixels: Double) -> Int {
        let zoom = log2(pixels * unitsPerPixel(atZoom: 0) / max(box.span, 1)).rounded(.up)
        return min(max(Int(zoom), 0), highestZoom)
    }

    /// In units of longitude.
    private static func unitsPerPixel(atZoom zoom: Int) -> Double {
        Double(2 * MapPoint.halfTurn) / tilePixels / Double(1 << zoom)
    }
}
