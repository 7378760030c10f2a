import HereaboutsGeo

/// The saved form of ``RegisteredRegions``: the engine's record of the geofences (regions) that iOS is watching for it.
///
/// Phones hold files with these keys, so they must not change, even where the engine now uses other names. Each type
/// spells its keys out, so that renaming a property breaks the build rather than the format. See ``StoredEngineState``.
struct StoredRegisteredRegions: Codable {
    var regions: [StoredRegion]
    /// The ids of the regions that have reported an entry or an exit. Such a region will not report again until the
    /// phone has gone well away and come back, so it is due to be replaced.
    var spent: [String]
    /// The number at the end of the newest region's id, such as 7 for `hereabouts.place.7`. The next region gets the
    /// next number.
    var serial: Int

    private enum CodingKeys: String, CodingKey {
        case regions, spent, serial
    }

    init(_ registered: RegisteredRegions) {
        regions = registered.regions.map(StoredRegion.init)
        spent = registered.firedIDs
        serial = registered.lastSerial
    }

    var restored: RegisteredRegions {
        RegisteredRegions(regions: regions.map(\.restored), firedIDs: spent, lastSerial: serial)
    }
}

/// The saved form of a ``Region``.
struct StoredRegion: Codable {
    var id: String
    var role: Region.Role
    var circle: GeoCircle

    private enum CodingKeys: String, CodingKey {
        case id, role, circle
    }

    init(_ region: Region) {
        id = region.id
        role = region.role
        circle = region.circle
    }

    var restored: Region { Region(id: id, role, circle) }
}
