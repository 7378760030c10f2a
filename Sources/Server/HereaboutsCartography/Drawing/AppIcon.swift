import Foundation

/// The icon that the public site has on a phone's home screen: a ring and dot on the paper's colour.
package enum AppIcon {
    /// As shares of the side. A phone may crop all but the middle four fifths.
    private static let ringRadius = 0.24
    private static let ringWidth = 0.06
    private static let dotRadius = 0.11
    private static let pointsOnCircle = 90

    /// - Parameters:
    ///   - color: Such as 0xC2410C.
    ///   - markColor: That of the ring and the dot.
    package static func png(sidePixels: Int, color: UInt32, markColor: UInt32) throws -> [UInt8] {
        let square = Box(topLeft: Point(0, 0), bottomRight: Point(1, 1))
        let canvas = Canvas(showing: square, scale: Double(sidePixels))
        canvas.fill([square.corners], color: color)
        canvas.stroke([circle(radius: ringRadius)], color: markColor, width: ringWidth)
        canvas.fill([circle(radius: dotRadius)], color: markColor)
        return try canvas.png()
    }

    private static func circle(radius: Double) -> [Point] {
        (0...pointsOnCircle).map { step in
            let angle = 2 * Double.pi * Double(step) / Double(pointsOnCircle)
            return Point(0.5 + radius * cos(angle), 0.5 + radius * sin(angle))
        }
    }
}
