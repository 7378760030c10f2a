import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsText
import HereaboutsWire

/// What an admin chooses for the site, apart from the ``AlertConfig``. Its `json` is what the database
/// stores, so those keys must not change.
package struct SiteSettings: Sendable, JSONConvertible {
    /// What finds the positions of addresses: nothing, the site's local map, OpenStreetMap's Nominatim, or the US
    /// Census Bureau's service.
    package enum GeocoderKind: String, CaseIterable, Sendable {
        case none, map, nominatim, census
    }

    /// The server that OpenStreetMap runs for everyone, whose usage policy limits how often it may be asked.
    package static let publicNominatimHost = "nominatim.openstreetmap.org"

    package internal(set) var name = "Hereabouts"
    /// Where the public reaches this server, for links to invitations, uploaded images, and pages that other sites
    /// embed. If it is empty, the address that the editor's browser is using serves instead.
    package internal(set) var publicURL = ""
    /// How the public site looks.
    package internal(set) var appearance = SiteAppearance()
    /// The zone of the editor's date fields, and of imported times that give none. Nil until an admin has chosen one.
    package var timeZone: TimeZone?
    /// The town to assume for a street address that names no town, such as "Philadelphia, PA".
    package internal(set) var homeTown = ""
    /// The area that the site's stories are expected to be in. Nil if an admin has drawn none.
    package internal(set) var homeArea: GeoCircle?

    /// The web address of the street map that is drawn under the stories, with `{z}`, `{x}` and `{y}` for the zoom,
    /// column and row of each image. Empty means no provider, and so no request to another host.
    package var baseMapURLTemplate = ""
    /// The credit that the map's maker asks for, and the page that it links to.
    package internal(set) var mapCredit = ""
    package internal(set) var mapCreditLink = ""
    /// Whether an admin has chosen to draw no streets from the local map.
    var hidesLocalMap = false

    package internal(set) var geocoder = GeocoderKind.none
    /// The geocoder's web address. For the Census, empty means its own server. For Nominatim, an admin must type one.
    package var geocoderURL = ""
    /// The email address that the geocoder's operators may write to.
    package internal(set) var geocoderContact = ""
    /// The most that the geocoder may be sent.
    package internal(set) var geocoderRequestsPerSecond = 1.0

    /// Whether the site has ever had a local map. Places that were found on it stay when it is removed, and so must
    /// OpenStreetMap's credit.
    var hasUsedLocalMap = false

    /// Whether an import may fetch from this machine or a private network.
    package var allowsPrivateFetches = false
    /// A story whose category has one of these words is published only by a person, one story at a time.
    package var sensitiveCategories = ["crime", "arrests", "police blotter", "obituaries"]

    /// Reads settings. What is left out takes its default. `SiteSettings+Reading.swift` has the rules.
    package init(_ fields: JSONFields) throws(FieldError) { try update(from: fields) }

    /// Whether the streets under the stories are drawn from the local map, once there is one.
    package var drawsLocalMap: Bool { baseMapURLTemplate.isEmpty && !hidesLocalMap }

    /// Whether addresses are looked up on OpenStreetMap's own server.
    package var usesPublicNominatim: Bool {
        // An admin can no longer leave the address blank, but in settings that release 0.1.0 stored, a blank one means
        // the public server.
        let host = URL(string: geocoderURL)?.host?.lowercased() ?? Self.publicNominatimHost
        return geocoder == .nominatim && host == Self.publicNominatimHost
    }

    /// The credit that the licence of the geocoder's data asks for, wherever places are shown. Nil if it asks for none.
    package var geocoderCredit: String? {
        geocoder == .nominatim || hasUsedLocalMap ? "Addresses © OpenStreetMap contributors" : nil
    }

    /// Notes that a local map has been put in use. If the site had none before, and has chosen no geocoder, the map
    /// becomes its geocoder.
    package mutating func noteLocalMap(isFirst: Bool) {
        hasUsedLocalMap = true
        if isFirst, geocoder == .none { geocoder = .map }
    }

    /// For settings from before a site had its local map, which a restore leaves in use.
    package mutating func noteLocalMap(of live: SiteSettings) {
        guard live.hasUsedLocalMap, !hasUsedLocalMap else { return }
        noteLocalMap(isFirst: live.geocoder == .map)
    }

    package mutating func noteLocalMapRemoved() {
        if geocoder == .map { geocoder = .none }
    }

    /// A link to a path on this server: `publicURL` followed by the path, or the path alone if `publicURL` is empty.
    package func link(to path: String) -> String { publicURL.replacing(/\/+$/, with: "") + path }

    /// Takes the street map and the geocoder of other settings. A restore uses it to keep the present ones, so that an
    /// old backup cannot make the site contact a host that it has stopped using.
    package mutating func useOutsideServices(of other: SiteSettings) {
        baseMapURLTemplate = other.baseMapURLTemplate
        mapCredit = other.mapCredit
        mapCreditLink = other.mapCreditLink
        hasUsedLocalMap = hasUsedLocalMap || other.hasUsedLocalMap
        hidesLocalMap = other.hidesLocalMap
        geocoder = other.geocoder
        geocoderURL = other.geocoderURL
        geocoderContact = other.geocoderContact
        geocoderRequestsPerSecond = other.geocoderRequestsPerSecond
    }

    /// The settings that are no secret.
    package var publicJSON: JSONValue {
        // The home area is made into a place only to be written as one: as its "lat", "lon" and "radius".
        [
            "name": name, "home": homeArea.map { Place(id: "", area: Area($0)).circleJSON },
            "map_tiles": baseMapURLTemplate,
            "map_credit": mapCredit, "map_credit_link": mapCreditLink, "geocoder_credit": geocoderCredit,
            "time_zone": timeZone?.identifier,
        ] + appearance.json
    }

    /// The settings that anyone who is signed in may see.
    package var editorJSON: JSONValue {
        publicJSON + ["address": publicURL, "geocoder": geocoder.rawValue, "sensitive_categories": sensitiveCategories]
    }

    /// All of the settings, for admins and for storing.
    package var json: JSONValue {
        editorJSON + [
            "home_name": homeTown, "geocoder_url": geocoderURL, "geocoder_contact": geocoderContact,
            "geocoder_per_second": geocoderRequestsPerSecond, "allow_private_fetches": allowsPrivateFetches,
            "has_used_local_map": hasUsedLocalMap ? true : nil,
            "hide_local_map": hidesLocalMap ? true : nil,
        ]
    }
}
