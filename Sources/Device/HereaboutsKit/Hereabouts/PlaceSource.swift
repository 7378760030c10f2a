import Foundation
import HereaboutsModel

/// Where the stories come from.
public struct PlaceSource: Sendable {
    enum Kind {
        case stories([Story])
        case file(URL)
        case synced(Source)
    }

    let kind: Kind

    /// Nil unless there is a server to report to.
    var server: URL? {
        if case .synced(.tiles(let url)) = kind, !url.isFileURL { url } else { nil }
    }

    /// A Hereabouts server, or a folder that `hereabouts tiles` wrote. It learns which tiles are asked for, and no more.
    public static func server(_ url: URL) -> PlaceSource { PlaceSource(kind: .synced(.tiles(url))) }

    /// One GeoJSON file. A hosted one is kept for use offline, and checked for changes about every three hours.
    public static func geoJSON(_ url: URL) -> PlaceSource {
        PlaceSource(kind: url.isFileURL ? .file(url) : .synced(.geoJSON(url)))
    }

    /// A GeoJSON file in the app, such as `places.geojson`. ``Hereabouts/checkStatus()`` says if it is missing.
    public static func bundled(_ name: String, in bundle: Bundle = .main) -> PlaceSource {
        PlaceSource(kind: .file((bundle.resourceURL ?? bundle.bundleURL).appendingPathComponent(name)))
    }

    /// Stories that the app already has.
    public static func stories(_ stories: [Story]) -> PlaceSource { PlaceSource(kind: .stories(stories)) }
}
