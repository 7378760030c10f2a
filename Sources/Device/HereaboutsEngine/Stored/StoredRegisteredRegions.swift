import HereaboutsGeo

/// The saved form of ``RegisteredRegions``. Its keys are a file format: see ``StoredEngineState``.
struct StoredRegisteredRegions: Codable {
    var regions: [StoredRegion]
    /// The ids of the regions that have reported a crossing.
    var spent: [String]
    /// The serial number of the newest region.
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
