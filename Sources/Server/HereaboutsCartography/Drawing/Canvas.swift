import CCairo

/// A failure of cairo, the library that draws.
struct DrawingError: Error, CustomStringConvertible {
    let description: String

    static func check(_ status: cairo_status_t) throws(DrawingError) {
        guard status != CAIRO_STATUS_SUCCESS else { return }
        throw DrawingError(
            description: "the base map cannot be drawn: \(String(cString: cairo_status_to_string(status)))")
    }
}

/// A picture that cairo draws on. Shapes are added to a path, which is then filled or stroked.
///
/// After a failure cairo ignores every call, so only `png()` needs to check for one.
final class Canvas {
    private let surface: OpaquePointer?
    private let context: OpaquePointer?

    /// Makes a transparent picture of what is inside `frame`, with `scale` pixels for each of the frame's units.
    init(showing frame: Box, scale: Double) {
        let size = (frame.size * scale).rounded(.toNearestOrEven)
        surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, Int32(size.x), Int32(size.y))
        context = cairo_create(surface)
        cairo_scale(context, scale, scale)
        cairo_translate(context, -frame.topLeft.x, -frame.topLeft.y)
        cairo_set_fill_rule(context, CAIRO_FILL_RULE_EVEN_ODD)
        cairo_set_line_cap(context, CAIRO_LINE_CAP_ROUND)
        cairo_set_line_join(context, CAIRO_LINE_JOIN_ROUND)
    }

    deinit {
        cairo_destroy(context)
        cairo_surface_destroy(surface)
    }

    /// Keeps all later drawing inside a box.
    func clip(to box: Box) {
        add(box.corners)
        cairo_clip(context)
    }

    /// Fills rings by the even-odd rule.
    func fill(_ rings: [[Point]], color: Color) {
        rings.forEach(add)
        use(color)
        cairo_fill(context)
    }

    func stroke(_ lines: [[Point]], color: Color, width: Double) {
        lines.forEach(add)
        use(color)
        cairo_set_line_width(context, width)
        cairo_stroke(context)
    }

    /// Writes a label over a halo, which keeps it legible where it crosses lines.
    func write(_ label: Label) {
        Typeface.select(label.lettering, in: context)
        for letter in label.letters {
            cairo_save(context)
            cairo_translate(context, letter.center.x, letter.center.y)
            cairo_rotate(context, letter.angle)
            let baseline = label.lettering.size * Typeface.baselineBelowMiddle
            var glyph = cairo_glyph_t(index: letter.glyph.index, x: -letter.glyph.width / 2, y: baseline)
            cairo_glyph_path(context, &glyph, 1)
            cairo_restore(context)
        }
        use(MapStyle.halo)
        cairo_set_line_width(context, MapStyle.haloWidth)
        cairo_stroke_preserve(context)
        use(label.lettering.color)
        // The outlines of a letter and its accent may overlap, which the even-odd rule would leave as a hole.
        cairo_set_fill_rule(context, CAIRO_FILL_RULE_WINDING)
        cairo_fill(context)
        cairo_set_fill_rule(context, CAIRO_FILL_RULE_EVEN_ODD)
    }

    func png() throws(DrawingError) -> [UInt8] {
        try DrawingError.check(cairo_status(context))
        var bytes: [UInt8] = []
        let append: cairo_write_func_t = { destination, data, count in
            let piece = UnsafeBufferPointer(start: data, count: Int(count))
            destination?.assumingMemoryBound(to: [UInt8].self).pointee.append(contentsOf: piece)
            return CAIRO_STATUS_SUCCESS
        }
        let status = withUnsafeMutablePointer(to: &bytes) { cairo_surface_write_to_png_stream(surface, append, $0) }
        try DrawingError.check(status)
        return bytes
    }

    private func add(_ points: [Point]) {
        cairo_new_sub_path(context)
        for point in points { cairo_line_to(context, point.x, point.y) }
    }

    private func use(_ color: Color) {
        func channel(_ shift: Color) -> Double { Double((color >> shift) & 0xFF) / 255 }
        cairo_set_source_rgb(context, channel(16), channel(8), channel(0))
    }
}
