import Foundation
import HereaboutsOSM

/// A colour as 0xRRGGBB.
typealias Color = UInt32

/// The look of the base map. It is pale and nearly grey, so that the pins on it stand out. Sizes are in pixels of a
/// page.
enum MapStyle {
    struct Area {
        let kind: MapShape.Kind
        let color: Color
        var firstZoom = 0
    }

    struct Stroke {
        let kind: MapShape.Kind
        let color: Color
        /// The colour of the line along each of its sides, if it has one.
        var casing: Color?
        /// Its width at zoom 16.
        let width: Double
        /// By what factor the width grows with each zoom. The ground grows by 2.
        var growth = 1.55
        var firstZoom = 0

        func width(atZoom zoom: Int) -> Double { max(width * pow(growth, Double(zoom - 16)), thinnestLine) }
    }

    struct Lettering {
        let size: Double
        let color: Color
        var isBold = false
        /// Extra space between letters.
        var tracking = 0.0
    }

    static let land: Color = 0xF2F0EB
    static let water: Color = 0xC3D9E5
    static let halo: Color = 0xFBFAF8
    static let town = Lettering(size: 15, color: 0x4A505A, isBold: true, tracking: 0.5)
    static let haloWidth = 2.6
    static let casingWidth = 0.7
    /// A road that is narrower than this has no room for two colours, and is drawn in its casing's alone.
    static let narrowestCasedRoad = 1.6
    private static let thinnestLine = 0.6

    /// From the lowest up. The coastline's figure is the sea, which covers any park that reaches into it.
    static let areas = [
        Area(kind: .campus, color: 0xEEE9DD),
        Area(kind: .park, color: 0xDAE7CF),
        Area(kind: .forest, color: 0xCFE0C4),
        Area(kind: .coastline, color: water),
        Area(kind: .water, color: water),
        Area(kind: .building, color: 0xE3E0D8, firstZoom: 15),
    ]

    /// From the lowest up.
    static let strokes = [
        Stroke(kind: .waterway, color: water, width: 2.2, growth: 1.4),
        Stroke(kind: .path, color: 0xFBFAF7, width: 1, growth: 1.4, firstZoom: 15),
        Stroke(kind: .rail, color: 0xD0CDC7, width: 1.1, growth: 1.25),
        Stroke(kind: .serviceRoad, color: 0xFCFBF9, width: 2.2, firstZoom: 15),
        Stroke(kind: .minorRoad, color: 0xFFFFFF, casing: 0xDCD8D0, width: 6.5, growth: 1.7),
        Stroke(kind: .mainRoad, color: 0xFFFDF4, casing: 0xD2CBBB, width: 10),
        Stroke(kind: .motorway, color: 0xF8EBC8, casing: 0xD9C9A0, width: 10, growth: 1.45),
    ]

    /// How the names of a kind of shape are written. Nil if they are not, at that zoom.
    static func lettering(of kind: MapShape.Kind, zoom: Int) -> Lettering? {
        let growth = zoom >= 17 ? 1.0 : 0.0
        return switch kind {
        case .localityLabel: Lettering(size: 12, color: 0x5F6670, isBold: true, tracking: 0.4)
        case .placeLabel: Lettering(size: 10.5 + growth, color: 0x66705F)
        case .motorway where zoom >= 13, .mainRoad where zoom >= 13: Lettering(size: 11 + growth, color: 0x55524D)
        case .minorRoad where zoom >= 15: Lettering(size: 10.5 + growth, color: 0x66635D)
        case .waterway where zoom >= 15: Lettering(size: 10.5 + growth, color: 0x4F7489)
        case .serviceRoad where zoom >= 17, .path where zoom >= 17: Lettering(size: 10, color: 0x6F6C66)
        default: nil
        }
    }
}
