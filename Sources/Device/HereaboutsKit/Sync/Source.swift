import Foundation
import HereaboutsEngine
import HereaboutsGeo
import HereaboutsModel

/// Where a phone gets its places.
package enum Source: Equatable, Sendable {
    /// A server, or a folder that `hereabouts tiles` wrote, whether hosted or bundled.
    case tiles(URL)
    /// One file, hosted or bundled.
    case geoJSON(URL)

    /// An address that ends in `.json` or `.geojson` is taken for a file of places.
    package init(_ url: URL) {
        self = ["json", "geojson"].contains(url.pathExtension.lowercased()) ? .geoJSON(url) : .tiles(url)
    }

    package var url: URL {
        switch self {
        case .tiles(let url), .geoJSON(let url): url
        }
    }

    var fileName: String { url.lastPathComponent }

    package func url(of resource: Resource, page: Int = 1) -> URL {
        switch resource {
        case .config: url.appendingPathComponent("v1/config.json")
        case .tile(let tile): url.appendingPathComponent("v1/tiles/\(tile)\(page == 1 ? "" : "-\(page)").json")
        case .places: url
        }
    }
}

/// Something that is downloaded, kept and revalidated as a whole.
package enum Resource: Hashable, Sendable {
    case config, places
    case tile(Tile)

    /// Its name in the cache.
    var name: String {
        switch self {
        case .config: "config"
        case .places: "places"
        case .tile(let tile): "tile-\(tile.row)-\(tile.column)"
        }
    }
}

/// One page of a tile, as `docs/server.md` describes it.
package struct TilePage {
    package static let version = 1

    package let stories: [Story]
    package let number: Int
    package let count: Int
    let edition: String

    package init(_ json: JSONValue) throws(FieldError) {
        let fields = try JSONFields(json)
        try fields.requireVersion(upTo: Self.version)
        _ = try fields.required("stories", .list(of: .object))
        stories = try fields.each("stories") { _, story throws(FieldError) in try Story(story) }
        (number, count) = (
            try fields.required("page", .integer(in: 1...10_000)),
            try fields.required("pages", .integer(in: 1...10_000))
        )
        edition = try fields.required("edition", .string)
    }

    /// Joins the parts of each story, which come from several pages and tiles. The first part's text wins.
    package static func merge(_ parts: some Sequence<Story>) -> [Story] {
        var (stories, positions, seen) = ([Story](), [String: Int](), Set<PlaceKey>())
        for var part in parts {
            part.places.removeAll { [id = part.id] in !seen.insert(PlaceKey(story: id, place: $0.id)).inserted }
            if let position = positions[part.id] {
                stories[position].places += part.places
            } else {
                positions[part.id] = stories.count
                stories.append(part)
            }
        }
        return stories
    }
}

/// What the publisher says, over the app's own settings.
struct PublisherConfig {
    private var alertsEnabled = true
    private var policy: JSONValue = [:]

    init() {}

    /// A setting that this release does not know is ignored.
    init(_ json: JSONValue) throws(FieldError) {
        let fields = try JSONFields(json)
        try fields.requireVersion(upTo: 1)
        alertsEnabled = try fields.required("alerts_enabled", .bool)
        if case .object(let members) = json["policy"] {
            policy = .object(members.filter { Settings.policyKeys.contains($0.key) })
        }
        var trial = Settings()
        try trial.update(from: JSONFields(policy))
    }

    func applied(to settings: Settings) -> Settings {
        var settings = settings
        try? settings.update(from: JSONFields(policy))
        settings.policy.isSwitchedOff = settings.policy.isSwitchedOff || !alertsEnabled
        return settings
    }
}

extension JSONFields {
    fileprivate func requireVersion(upTo newest: Int) throws(FieldError) {
        let version = try required("version", .integer(in: 1...1_000_000))
        guard version <= newest else {
            throw FieldError("it has format \(version), and this release reads up to \(newest)")
        }
    }
}
