import HereaboutsGeo
import HereaboutsWire

/// How a source divides its stories into files. ``PlaceSync`` asks it which files a phone needs at a given point.
enum CatalogLayout {
    /// One GeoJSON file, and no config.
    case singleFile
    /// A config, a file of stories and a file of deals. Every reader downloads the same three.
    case wholeCatalog
    /// A config, and a file for each map tile. The coverage lists the tiles that exist, and is nil if the config has
    /// none.
    case tiles(Coverage?)

    /// With a server, every place this near the phone is in memory, and the engine plans no region further off.
    ///
    /// The limit holds for a whole catalogue too, so that a phone which takes deals notices when it reaches another
    /// tile.
    private static let serverSightMeters = 5000.0
    /// From the middle of a tile, this reaches everything that is in sight from the tile's corners.
    private static let prefetchRadiusMeters = 10_000.0
    /// From the middle of a tile, this reaches the next tile in any direction.
    private static let nextTileMeters = 7000.0

    init(source: Source, config: PublisherConfig) {
        switch source {
        case .geoJSON: self = .singleFile
        case .tiles: self = config.isCatalogWhole ? .wholeCatalog : .tiles(config.coverage)
        }
    }

    /// What a round of downloads asks for first, to learn whether the host can be reached.
    var firstResource: Resource {
        switch self {
        case .singleFile: .places
        case .wholeCatalog, .tiles: .config
        }
    }

    /// How far from the phone the stories in memory are known to be complete.
    var sightMeters: Double {
        switch self {
        case .singleFile: .infinity
        case .wholeCatalog, .tiles: Self.serverSightMeters
        }
    }

    /// Whether a 404 for a tile means that it is empty. With a coverage, only tiles that exist are asked for, so a 404
    /// is a failure.
    var treatsMissingTileAsEmpty: Bool {
        guard case .tiles(let coverage) = self else { return false }
        return coverage == nil
    }

    /// Returns the files that the engine needs at a point, the most important first.
    ///
    /// - Parameter point: Nil if the phone has had no fix, in which case no tile can be chosen.
    func neededResources(around point: Coordinate?) -> [Resource] {
        switch self {
        case .singleFile:
            return [.places]
        case .wholeCatalog:
            return [.config, .stories, .deals]
        case .tiles:
            guard let point else { return [.config] }
            let tilesInSight = Self.tiles(within: sightMeters, of: point)
            let nearestFirst = tilesInSight.sorted { $0.middle.distance(to: point) < $1.middle.distance(to: point) }
            return [.config] + resources(for: nearestFirst)
        }
    }

    /// Returns the files that a round downloads, the most important first: those needed now, and then their neighbours.
    ///
    /// The set depends only on the phone's tile and the next tile on its heading, so the host cannot learn where in the
    /// tile the phone is.
    ///
    /// - Parameter heading: The direction of travel in radians, or nil unless the phone will soon reach the next tile.
    func resourcesToDownload(around point: Coordinate, heading: Double?) -> [Resource] {
        let needed = neededResources(around: point)
        guard case .tiles = self, let currentTile = Tile(containing: point) else { return needed }

        var neighbors = Set(Self.tiles(within: Self.prefetchRadiusMeters, of: currentTile.middle))
        if let heading {
            let pointAhead = currentTile.middle.moved(meters: Self.nextTileMeters, bearing: heading)
            if let nextTile = Tile(containing: pointAhead) {
                neighbors.formUnion(Self.tiles(within: Self.prefetchRadiusMeters, of: nextTile.middle))
            }
        }
        let prefetched = resources(for: neighbors.sorted()).filter { !needed.contains($0) }
        return needed + prefetched
    }

    /// Returns the file that has every story at a point, or nil if the point is outside the coverage.
    func resourceWithStories(at point: Coordinate) -> Resource? {
        switch self {
        case .singleFile:
            return .places
        case .wholeCatalog:
            return .stories
        case .tiles:
            guard let tile = Tile(containing: point) else { return nil }
            return resources(for: [tile]).first
        }
    }

    /// Returns the file that would change if a deal were posted at a point, or nil if the source can have no deals.
    ///
    /// Outside the coverage that file is the config, since the coverage would grow.
    func resourceWithDeals(at point: Coordinate) -> Resource? {
        switch self {
        case .singleFile: nil
        case .wholeCatalog: .deals
        case .tiles: resourceWithStories(at: point) ?? .config
        }
    }

    private static func tiles(within meters: Double, of point: Coordinate) -> [Tile] {
        Tile.touching(Area(GeoCircle(center: point, radiusMeters: meters)))
    }

    /// Returns the files of some tiles, leaving out those that the coverage says do not exist.
    private func resources(for tiles: [Tile]) -> [Resource] {
        guard case .tiles(let coverage) = self else { return [] }
        let existing = tiles.filter { coverage?.contains($0) ?? true }
        return existing.map(Resource.tile)
    }
}
