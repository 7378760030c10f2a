import CCairo
import Foundation

/// Turns text into the glyphs of the map's font, and measures them.
final class Typeface {
    struct Glyph {
        /// Its number in the font.
        let index: UInt
        /// How far it moves the pen.
        let width: Double
    }

    /// Text looks centred on a line if its baseline is this share of its size below the line.
    static let baselineBelowMiddle = 0.34
    /// If this is not installed, fontconfig chooses another.
    private static let family = "DejaVu Sans"
    /// The font is wide. Narrowed to this share, more names fit their streets.
    private static let narrowing = 0.9
    /// The number that every font gives a character that it lacks.
    private static let missingGlyph: UInt = 0
    /// From Hebrew to Myanmar, and Khmer. These scripts run from right to left, or join and reorder their letters, so
    /// one glyph after another would misspell them.
    private static let scriptsThatNeedShaping: [ClosedRange<UInt32>] = [0x0590...0x109F, 0x1780...0x17FF]

    let lettering: MapStyle.Lettering
    private let font: OpaquePointer?

    init(_ lettering: MapStyle.Lettering) throws(DrawingError) {
        self.lettering = lettering
        let surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, 1, 1)
        defer { cairo_surface_destroy(surface) }
        let context = cairo_create(surface)
        defer { cairo_destroy(context) }
        Self.select(lettering, in: context)
        font = cairo_scaled_font_reference(cairo_get_scaled_font(context))
        try DrawingError.check(cairo_scaled_font_status(font))
    }

    deinit { cairo_scaled_font_destroy(font) }

    /// Makes a lettering the current font of a cairo context.
    static func select(_ lettering: MapStyle.Lettering, in context: OpaquePointer?) {
        let weight = lettering.isBold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL
        cairo_select_font_face(context, family, CAIRO_FONT_SLANT_NORMAL, weight)
        var matrix = cairo_matrix_t(xx: lettering.size * narrowing, yx: 0, xy: 0, yy: lettering.size, x0: 0, y0: 0)
        cairo_set_font_matrix(context, &matrix)
        // Hinting fits letters to the grid of pixels, which suits neither turned text nor two densities.
        let options = cairo_font_options_create()
        defer { cairo_font_options_destroy(options) }
        cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE)
        cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF)
        cairo_set_font_options(context, options)
    }

    /// Nil if the text is empty, or cannot be written correctly.
    func glyphs(of text: String) -> [Glyph]? {
        guard text.unicodeScalars.allSatisfy(Self.canBeWrittenAlone) else { return nil }
        var found: UnsafeMutablePointer<cairo_glyph_t>?
        var count: Int32 = 0
        let composed = text.precomposedStringWithCanonicalMapping
        let status = cairo_scaled_font_text_to_glyphs(font, 0, 0, composed, -1, &found, &count, nil, nil, nil)
        defer { cairo_glyph_free(found) }
        guard status == CAIRO_STATUS_SUCCESS, let found, count > 0 else { return nil }

        let glyphs = (0..<Int(count)).map { position in
            var extents = cairo_text_extents_t()
            cairo_scaled_font_glyph_extents(font, found + position, 1, &extents)
            return Glyph(index: found[position].index, width: extents.x_advance + lettering.tracking)
        }
        return glyphs.contains { $0.index == Self.missingGlyph } ? nil : glyphs
    }

    /// cairo takes a noncharacter for bad UTF-8, after which the font fails for good.
    private static func canBeWrittenAlone(_ scalar: Unicode.Scalar) -> Bool {
        !scalar.properties.isNoncharacterCodePoint && !scriptsThatNeedShaping.contains { $0.contains(scalar.value) }
    }
}

extension [Typeface.Glyph] {
    var width: Double { reduce(0) { $0 + $1.width } }
}
