import Foundation
import HereaboutsGeo
import HereaboutsJournal
import HereaboutsModel
import HereaboutsSimulator

/// The SVG map on a ``JournalPage``: a line for each leg of a trip (a part in one mode of travel), a circle for each
/// visit (time spent at one spot), and a scale bar.
///
/// North is up. Every point is at its true distance and direction from the first point of the
/// first entry. The picture is 480 by 360 pixels.
struct JournalMap {
    /// A position in metres east and south of the first point, or in pixels from the picture's top left corner.
    private typealias Point = SIMD2<Double>

    /// Fits positions in metres into the picture.
    private struct Viewport {
        /// The part of the picture that the entries may fill, in pixels, and its centre. That leaves a margin all
        /// round, which is deeper at the bottom, where the scale bar is.
        private static let size = Point(420, 280)
        private static let center = Point(240, 165)
        /// The map shows at least this many metres each way, so that a day at one spot is not magnified without end.
        private static let leastExtentMeters = Point(300, 300)

        let pixelsPerMeter: Double
        private let centerMeters: Point

        init(fitting points: some Collection<Point>) {
            // Starting from zero changes nothing, since the first point is at zero.
            let topLeft = points.reduce(Point.zero, pointwiseMin)
            let bottomRight = points.reduce(Point.zero, pointwiseMax)
            let extent = pointwiseMax(bottomRight - topLeft, Self.leastExtentMeters)
            pixelsPerMeter = (Self.size / extent).min()
            centerMeters = (topLeft + bottomRight) / 2
        }

        /// The result is rounded to a tenth of a pixel, to keep the page small.
        func pixel(at meters: Point) -> Point {
            let exact = (meters - centerMeters) * pixelsPerMeter + Self.center
            return (exact * 10).rounded(.toNearestOrEven) / 10
        }
    }

    // Sizes and positions in pixels, in a picture of 480 by 360.
    private static let numberedVisitRadius = 10
    private static let plainVisitRadius = 4
    /// How far below a circle's centre the baseline of its number is.
    private static let numberBaselineOffset = 4.5
    private static let longestScaleBar = 150.0
    /// Added to the scale bar's length, this gives the x of its label: the bar starts 16 pixels from the left edge, and
    /// the label 6 pixels after the bar's end.
    private static let scaleLabelOffset = 22.0
    private static let pictureSize = Point(480, 360)
    /// A picture of streets is made to be 256 pixels wide. If it were much smaller, its names could not be read.
    private static let smallestStreetImage = 180.0

    let entries: [JournalEntry]
    /// The pictures to draw under the entries, the widest first. The page must also have their `definitions`.
    let streets: [StreetImage]
    /// Whether the visits are numbered from 1, in order.
    let numbersVisits: Bool

    /// Empty if there is nothing to draw.
    var svg: String {
        let paths = pathsInMeters
        guard !paths.isEmpty else { return "" }
        let viewport = Viewport(fitting: paths.joined())

        var legs = ""
        var visits: [String] = []
        for (entry, path) in zip(entries, paths) {
            // An entry with a mode of travel is a leg. Any other is a visit, whose path is its one point.
            if let mode = entry.mode {
                legs += Self.line(through: path.map(viewport.pixel), mode: mode)
            } else {
                visits.append(circle(at: viewport.pixel(at: path[0]), visitNumber: visits.count + 1))
            }
        }

        // The visits come after the legs, so that they are drawn on top.
        let shapes = legs + visits.joined() + Self.scaleBar(pixelsPerMeter: viewport.pixelsPerMeter)
        let attributes = #"viewBox="0 0 480 360" role="img" aria-label="A map of the visits and trips""#
        let backdrop = streetImages(in: viewport)
        guard !backdrop.isEmpty else { return "<svg \(attributes)>\(shapes)</svg>" }
        return #"<svg class="streets" \#(attributes)>\#(backdrop)\#(shapes)\#(Self.streetCredit)</svg>"#
    }

    /// A hidden element that holds each picture of streets once, for all the page's maps. Each fills the square from 0
    /// to 1, and a little more, so that no seam shows between it and the next.
    static func definitions(of streets: [StreetImage]) -> String {
        guard !streets.isEmpty else { return "" }
        let images = streets.enumerated().map { index, image in
            #"<image id="streets-\#(index)" width="1.004" height="1.004" href="\#(image.address)"/>"#
        }
        return #"<svg style="display: none"><defs>\#(images.joined())</defs></svg>"#
    }

    /// At the bottom right.
    private static var streetCredit: String {
        let text = #"<text x="472" y="353" text-anchor="end">\#(StreetImage.credit)</text>"#
        return #"<a href="\#(StreetImage.creditLink)" rel="noreferrer">\#(text)</a>"#
    }

    /// Lays out those pictures of streets that are in view, and are large enough.
    private func streetImages(in viewport: Viewport) -> String {
        guard let origin = entries.first?.path.first else { return "" }
        var elements = ""
        for (index, image) in streets.enumerated() {
            let corners = image.corners.map { viewport.pixel(at: Self.meters(from: origin, to: $0)) }
            let topLeft = corners[0]
            let across = corners[1] - topLeft
            let down = corners[2] - topLeft
            let isInView = all(topLeft .< Self.pictureSize) && all(topLeft + across + down .> Point.zero)
            guard isInView, across.x >= Self.smallestStreetImage else { continue }
            let matrix = [across, down, topLeft].map { "\($0.x) \($0.y)" }.joined(separator: " ")
            elements += ##"<use href="#streets-\##(index)" transform="matrix(\##(matrix))"/>"##
        }
        return elements
    }

    /// Each entry's path, projected by its bearing and distance from the first point.
    private var pathsInMeters: [[Point]] {
        guard let origin = entries.first?.path.first else { return [] }
        return entries.map { entry in entry.path.map { Self.meters(from: origin, to: $0) } }
    }

    private static func meters(from origin: Coordinate, to coordinate: Coordinate) -> Point {
        let bearing = origin.bearing(to: coordinate)
        // The bearing is in radians clockwise from north. The cosine is negated because SVG's y grows downwards.
        return Point(sin(bearing), -cos(bearing)) * origin.distance(to: coordinate)
    }

    private static func line(through pixels: [Point], mode: JournalEntry.Mode) -> String {
        let points = pixels.map { "\($0.x),\($0.y)" }.joined(separator: " ")
        // The page's style sheet gives each mode's class a colour.
        return #"<polyline class="\#(mode)" points="\#(points)"/>"#
    }

    private func circle(at pixel: Point, visitNumber: Int) -> String {
        let radius = numbersVisits ? Self.numberedVisitRadius : Self.plainVisitRadius
        let circle = #"<circle cx="\#(pixel.x)" cy="\#(pixel.y)" r="\#(radius)"/>"#
        guard numbersVisits else { return circle }

        let baseline = pixel.y + Self.numberBaselineOffset
        return circle + #"<text x="\#(pixel.x)" y="\#(baseline)" text-anchor="middle">\#(visitNumber)</text>"#
    }

    /// A bar at the bottom left, whose length in metres is the largest power of ten that fits.
    private static func scaleBar(pixelsPerMeter: Double) -> String {
        let meters = pow(10, log10(longestScaleBar / pixelsPerMeter).rounded(.down))
        let width = meters * pixelsPerMeter
        // The path starts at x = 16 and y = 342, and runs to the right. A baseline of 346 sets the label level with it.
        let bar = #"<path d="M16 342h\#(width)" stroke="currentColor"/>"#
        let label = #"<text x="\#(scaleLabelOffset + width)" y="346">\#(Formatted.distance(meters: meters))</text>"#
        return bar + label
    }
}
