import HereaboutsOSM

/// Draws one tile of a ``Sheet``: the land, the areas, the lines and then the labels.
struct TilePainter {
    private let sheet: Sheet
    private let zoom: Int
    private let canvas: Canvas
    /// The tile with a margin. Nothing outside this can show.
    private let reach: Box

    static func png(of tile: MapTile, in sheet: Sheet, density: MapTile.Density) throws(DrawingError) -> [UInt8] {
        let frame = sheet.projection.pixels(of: tile.bounds)
        let canvas = Canvas(showing: frame, scale: Double(density.rawValue))
        if sheet.mapBounds.overlaps(frame) {
            TilePainter(sheet: sheet, zoom: tile.zoom, canvas: canvas, reach: frame.expanded(by: Sheet.margin)).paint()
        }
        return try canvas.png()
    }

    private func paint() {
        canvas.clip(to: sheet.mapBounds)
        canvas.fill([reach.corners], color: MapStyle.land)
        for area in MapStyle.areas where zoom >= area.firstZoom {
            for figure in figures(of: area.kind) { canvas.fill(figure.parts, color: area.color) }
        }
        paintLines()
        for label in sheet.labels where label.bounds.overlaps(reach) { canvas.write(label) }
    }

    /// Every casing goes under every road, so that roads run into each other at a junction.
    private func paintLines() {
        var surfaces: [(lines: [[Point]], color: Color, width: Double)] = []
        for stroke in MapStyle.strokes where zoom >= stroke.firstZoom {
            let lines = figures(of: stroke.kind).flatMap(\.parts)
            let width = stroke.width(atZoom: zoom)
            if let casing = stroke.casing, width >= MapStyle.narrowestCasedRoad {
                canvas.stroke(lines, color: casing, width: width + 2 * MapStyle.casingWidth)
                surfaces.append((lines, stroke.color, width))
            } else {
                canvas.stroke(lines, color: stroke.casing ?? stroke.color, width: width)
            }
        }
        for surface in surfaces { canvas.stroke(surface.lines, color: surface.color, width: surface.width) }
    }

    private func figures(of kind: MapShape.Kind) -> [Sheet.Figure] {
        sheet.figuresByKind[kind, default: []].filter { $0.bounds.overlaps(reach) }
    }
}
