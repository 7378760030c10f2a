import Foundation
import HereaboutsKit

/// What `brand.yml` says, by way of Info.plist.
struct Brand {
    let name: String
    let tagline: String
    /// Red, green and blue, from 0 to 1. Nil keeps the system's.
    let color: (red: Double, green: Double, blue: Double)?
    let home: (name: String, center: Coordinate)?
    let privacyPolicy: URL?
    let showsDebugScreen: Bool
    let configuration: Hereabouts.Configuration

    init(info: [String: Any]) {
        let brand = info["Brand"] as? [String: Any] ?? [:]
        name = info["CFBundleDisplayName"] as? String ?? "Reader"
        tagline = brand["tagline"] as? String ?? ""
        color = (brand["color"] as? String).flatMap(Self.color)
        home = (brand["home"] as? [String: Any]).flatMap(Self.home)
        privacyPolicy = (brand["privacyPolicy"] as? String).flatMap { URL(string: $0) }
        showsDebugScreen = brand["debugScreen"] as? Bool ?? false
        var configuration = Hereabouts.Configuration(
            places: Self.source(brand["places"] as? String ?? "places.geojson"))
        configuration.fetchesImages = brand["alertImages"] as? Bool ?? false
        configuration.reportsCounts = brand["reportCounts"] as? Bool ?? false
        if brand["deals"] as? Bool == true {
            #if DEBUG
                configuration.deals = DealOptions(environment: .sandbox)
            #else
                configuration.deals = DealOptions(environment: .production)
            #endif
        }
        self.configuration = configuration
    }

    private static func source(_ text: String) -> PlaceSource {
        guard let url = URL(string: text), url.scheme != nil else { return .bundled(text) }
        return ["geojson", "json"].contains(url.pathExtension.lowercased()) ? .geoJSON(url) : .server(url)
    }

    private static func color(_ text: String) -> (red: Double, green: Double, blue: Double)? {
        let digits = text.drop { $0 == "#" }
        guard digits.count == 6, let value = UInt32(digits, radix: 16) else { return nil }
        let part = { (shift: UInt32) in Double(value >> shift & 0xFF) / 255 }
        return (part(16), part(8), part(0))
    }

    private static func home(_ values: [String: Any]) -> (name: String, center: Coordinate)? {
        let degrees = ["lat", "lon"].map { values[$0].flatMap { Double("\($0)") } ?? .nan }
        let center = Coordinate(latitude: degrees[0], longitude: degrees[1])
        guard let name = values["name"] as? String, center.isValid else { return nil }
        return (name, center)
    }
}
