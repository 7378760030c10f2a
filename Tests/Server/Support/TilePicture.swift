import CCairo
import Foundation
import HereaboutsGeo
import Testing

@testable import HereaboutsCartography

/// A tile of the base map, decoded from its PNG file.
struct TilePicture {
    let width: Int
    /// Row by row, as 0xAARRGGBB.
    private let pixels: [UInt32]

    init(png: some Sequence<UInt8>) throws {
        let scratch = try Scratch()
        defer { withExtendedLifetime(scratch) {} }
        try Data(png).write(to: scratch["tile.png"])
        let surface = cairo_image_surface_create_from_png(scratch["tile.png"].path)
        defer { cairo_surface_destroy(surface) }
        let bytes = try #require(cairo_image_surface_get_data(surface))
        width = Int(cairo_image_surface_get_width(surface))
        let start = UnsafeRawPointer(bytes).assumingMemoryBound(to: UInt32.self)
        pixels = Array(UnsafeBufferPointer(start: start, count: width * Int(cairo_image_surface_get_height(surface))))
    }

    /// The colour as 0xRRGGBB, or nil where the picture is transparent.
    func color(column: Int, row: Int) -> UInt32? {
        let pixel = pixels[row * width + column]
        return pixel == 0 ? nil : pixel & 0xFF_FFFF
    }

    /// The colour at a position, if the picture is of `tile`.
    func color(at coordinate: Coordinate, in tile: MapTile) -> UInt32? {
        let pixel = (WebMercator.point(of: coordinate) - tile.bounds.topLeft) / tile.bounds.size * Double(width)
        return color(column: Int(pixel.x), row: Int(pixel.y))
    }
}
