import Foundation
import HereaboutsGeo

/// A link to an online map, or a `geo:` address.
///
/// One link can hold several positions: a pin, an earlier search, the start of a route, and the middle of the view. Only
/// the links of Google, Apple, Bing, Waze and OpenStreetMap are understood. Any other map's has no pin.
struct MapLink {
    private enum Provider {
        case google, apple, bing, waze, openStreetMap, other
    }

    private static let longestBytes = 4000
    /// Every such link has one of these, which are quicker to look for than the whole pattern.
    private static let hints = ["map", "osm.", "waze.", "geo:", "GEO:"]
    /// The parameters that name the spot, the surest first.
    private static let pinParameters: [Substring] = ["destination", "daddr", "q", "query", "coordinate"]

    /// The spot that it marks, or the end of its route.
    private(set) var pin: Coordinate?
    /// The middle of the map that it shows.
    private(set) var view: Coordinate?

    /// Nil if the text is no link to a map.
    init?(_ cell: String) {
        guard cell.utf8.count <= Self.longestBytes, Self.hints.contains(where: cell.contains) else { return nil }
        let text = (cell.removingPercentEncoding ?? cell).replacing("+", with: " ").lowercased()
        let path = text.prefix { $0 != "?" && $0 != "#" }
        let parameters = Self.parameters(of: text)
        if text.hasPrefix("geo:") {
            // With a query, the position before it only says where to search.
            view = Self.point(in: path.dropFirst("geo:".count))
            pin = parameters["q"].map(Self.point) ?? view
            return
        }
        guard let provider = Self.provider(of: path) else { return nil }
        guard provider != .other else { return }
        let segments = path.split(separator: "/", omittingEmptySubsequences: false)
        view = Self.view(in: text, segments: segments, parameters: parameters)
        pin = Self.pin(inParameters: parameters, of: provider) ?? Self.pin(inPath: segments)
    }

    private static func provider(of path: Substring) -> Provider? {
        let site = path.replacing(/^https?:\/\//, with: "")
        let labels = site.prefix { $0 != "/" }.split(separator: ".")
        guard labels.count > 1, !site.prefix(while: { $0 != "/" }).contains(" ") else { return nil }
        if labels.contains("openstreetmap") || labels.contains("osm") { return .openStreetMap }
        if labels.contains("waze") { return .waze }
        let isMapPath = site.drop { $0 != "/" }.hasPrefix("/maps")
        let known: [Substring: Provider] = ["google": .google, "goo": .google, "apple": .apple, "bing": .bing]
        if let provider = labels.compactMap({ known[$0] }).first {
            return labels[0] == "maps" || isMapPath ? provider : nil
        }
        return labels[0] == "maps" ? .other : nil
    }

    private static func parameters(of text: String) -> [Substring: Substring] {
        let query = text.drop { $0 != "?" }.dropFirst().prefix { $0 != "#" }
        let pairs = query.split(separator: "&").map { $0.split(separator: "=", maxSplits: 1) }.filter { $0.count == 2 }
        return Dictionary(pairs.map { ($0[0], $0[1]) }) { first, _ in first }
    }

    /// As in `/@39.95,-75.16,15z`, `?ll=39.95,-75.16` or `#map=15/39.95/-75.16`.
    private static func view(in text: String, segments: [Substring], parameters: [Substring: Substring]) -> Coordinate?
    {
        let middle = segments.first { $0.hasPrefix("@") }?.dropFirst() ?? parameters["ll"] ?? parameters["center"]
        let fragment = text.firstMatch(of: /map=[\d.]+\/(-?[\d.]+)\/(-?[\d.]+)/).map { "\($0.1),\($0.2)"[...] }
        return (middle ?? fragment).flatMap(point)
    }

    private static func pin(inParameters parameters: [Substring: Substring], of provider: Provider) -> Coordinate? {
        if let latitude = parameters["mlat"], let longitude = parameters["mlon"] {
            return point(in: "\(latitude),\(longitude)"[...])
        }
        if provider == .waze, let end = parameters["to"] { return point(in: end.trimmingPrefix("ll.")) }
        if let route = parameters["route"] {
            return route.split(separator: ";", omittingEmptySubsequences: false).last.flatMap(point)
        }
        if let match = parameters["sp"]?.prefixMatch(of: /point\.(-?[\d.]+)_(-?[\d.]+)/) {
            return point(in: "\(match.1),\(match.2)"[...])
        }
        // A name may stand before the position, as in `q=Hall@39.95,-75.16`.
        let named = pinParameters.lazy.compactMap { parameters[$0]?.split(separator: "@").last.flatMap(point) }.first
        // For Apple and Waze, `ll` is the pin, unless the link is a route to somewhere else.
        let isViewPin = [.apple, .waze].contains(provider) && parameters["daddr"] == nil
        return named ?? (isViewPin ? parameters["ll"].flatMap(point) : nil)
    }

    /// As in `/place/NAME/@VIEW/data=…`, `/search/39.95,-75.16` or `/dir/START/END`.
    private static func pin(inPath segments: [Substring]) -> Coordinate? {
        let data = segments.first { $0.hasPrefix("data=") } ?? ""
        guard let verb = segments.firstIndex(where: { ["dir", "place", "search"].contains($0) }) else {
            return lastPin(in: data)
        }
        // A route may be followed by a last slash, and has an empty stop where one was left blank.
        let rest = segments[(verb + 1)...].dropLast(segments.last == "" ? 1 : 0)
        let stops = rest.prefix { !$0.hasPrefix("@") && !$0.contains("=") }
        guard segments[verb] == "dir" else {
            return stops.last.flatMap(point) ?? stops.last.flatMap(pointInMinutes) ?? lastPin(in: data)
        }
        return stops.count > 1 ? stops.last.flatMap(point) : nil
    }

    /// Google writes a pin as `!3d39.95!4d-75.16`, and keeps an earlier search's before the present one.
    private static func lastPin(in data: Substring) -> Coordinate? {
        guard let match = data.matches(of: /!3d(-?[\d.]+)!4d(-?[\d.]+)/).last else { return nil }
        // "!1s0x" starts a place's id. One after the pin means that the present place has no pin in the link.
        guard !data[match.range.upperBound...].contains("!1s0x") else { return nil }
        return point(in: "\(match.1),\(match.2)"[...])
    }

    /// As Google names a dropped pin: 39°57'09.4"N 75°09'54.7"W.
    private static func pointInMinutes(in text: Substring) -> Coordinate? {
        let halves = text.split(separator: " ").map(String.init)
        guard halves.count == 2, halves.allSatisfy({ $0.contains("°") }) else { return nil }
        return try? Position.point(latitude: halves[0], longitude: halves[1])
    }

    /// The latitude and longitude that a text starts with. A letter after them would make it an address, or a compass point.
    private static func point(in text: Substring) -> Coordinate? {
        guard let match = text.prefixMatch(of: /(?:loc:)? ?(-?\d+(?:\.\d+)?), ?(-?\d+(?:\.\d+)?)(?![\d.°]| ?\w)/),
            let latitude = Double(match.1), let longitude = Double(match.2)
        else { return nil }
        return Coordinate(latitude: latitude, longitude: longitude)
    }
}
