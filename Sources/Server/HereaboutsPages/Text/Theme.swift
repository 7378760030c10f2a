import Foundation

/// The colours that the public site takes from the paper's own. Whatever that is, text in them stays legible.
struct Theme {
    /// Red, green and blue, each from 0 to 1.
    private typealias RGB = SIMD3<Double>

    private static let defaultColor = "#c2410c"
    /// WCAG asks for 4.5. The rest allows for the tinted panels that links also stand on.
    private static let leastContrast = 5.5
    /// These are `--paper` in site.css.
    private static let lightPaper = RGB(1, 1, 1)
    private static let darkPaper = RGB(0x17, 0x18, 0x1A) / 255
    private static let white = RGB(1, 1, 1)
    private static let black = RGB(0, 0, 0)

    private let brand: RGB

    /// - Parameter color: Such as "#c2410c". Nil gives the default.
    init(color: String?) {
        let number = UInt32((color ?? Self.defaultColor).dropFirst(), radix: 16) ?? 0
        brand = RGB(Double(number >> 16 & 0xFF), Double(number >> 8 & 0xFF), Double(number & 0xFF)) / 255
    }

    var brandNumber: UInt32 { Self.number(of: brand) }
    var brandHex: String { Self.hex(of: brand) }
    /// White or black, whichever reads better on the paper's colour.
    var onBrandNumber: UInt32 { Self.number(of: onBrand) }

    var css: String {
        let lightLink = Self.hex(of: legible(on: Self.lightPaper, movingTowards: Self.black))
        let darkLink = Self.hex(of: legible(on: Self.darkPaper, movingTowards: Self.white))
        return """
            :root { --brand: \(brandHex); --on-brand: \(Self.hex(of: onBrand)); --link: \(lightLink); }
            @media (prefers-color-scheme: dark) { :root { --link: \(darkLink); } }

            """
    }

    private var onBrand: RGB {
        Self.contrast(brand, Self.white) >= Self.contrast(brand, Self.black) ? Self.white : Self.black
    }

    /// The paper's colour, with as little of another mixed in as makes it legible.
    private func legible(on paper: RGB, movingTowards extreme: RGB) -> RGB {
        let mixtures = stride(from: 0.0, through: 1, by: 0.02).lazy.map { share in brand + (extreme - brand) * share }
        return mixtures.first { Self.contrast($0, paper) >= Self.leastContrast } ?? extreme
    }

    /// The contrast ratio of WCAG 2, from 1 to 21.
    private static func contrast(_ one: RGB, _ other: RGB) -> Double {
        let glare = 0.05
        let ratio = (luminance(of: one) + glare) / (luminance(of: other) + glare)
        return max(ratio, 1 / ratio)
    }

    /// The numbers are those of WCAG 2's "relative luminance", for sRGB.
    private static func luminance(of color: RGB) -> Double {
        func linear(_ value: Double) -> Double { value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4) }
        return 0.2126 * linear(color.x) + 0.7152 * linear(color.y) + 0.0722 * linear(color.z)
    }

    private static func number(of color: RGB) -> UInt32 {
        let channels = SIMD3<UInt32>(color * 255, rounding: .toNearestOrEven)
        return channels.x << 16 | channels.y << 8 | channels.z
    }

    private static func hex(of color: RGB) -> String { String(format: "#%06x", number(of: color)) }
}
