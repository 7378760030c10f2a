import HereaboutsGeo
import HereaboutsWire

/// The files that a source keeps its stories in, and which of them a phone asks for.
enum CatalogLayout {
    /// One GeoJSON file.
    case file
    /// A config and two files, which are the same for every reader.
    case whole
    /// A config, and the tiles round the phone that are within the coverage.
    case tiles(Coverage?)

    /// Every place this near is in memory, so no region may be planned further off.
    ///
    /// It holds for a whole catalogue too, so that a phone which takes deals notices that it has reached another tile.
    private static let tileSightMeters = 5000.0
    /// From the middle of a tile, this holds all that is in sight from its corners.
    private static let neighborhoodMeters = 10_000.0
    /// From the middle of a tile, this reaches the next one in any direction.
    private static let nextTileMeters = 7000.0

    init(_ source: Source, _ config: PublisherConfig) {
        switch source {
        case .geoJSON: self = .file
        case .tiles: self = config.isCatalogWhole ? .whole : .tiles(config.coverage)
        }
    }

    /// What a round asks for first, to learn whether the host is there.
    var first: Resource { if case .file = self { .places } else { .config } }

    var sightMeters: Double { if case .file = self { .infinity } else { Self.tileSightMeters } }

    /// Whether a 404 for a tile means that it is empty. With a coverage, only tiles that exist are asked for.
    var mayLackTiles: Bool { if case .tiles(nil) = self { true } else { false } }

    /// What the engine needs at a point, the most needed first.
    func needed(round point: Coordinate?) -> [Resource] {
        switch self {
        case .file: return [.places]
        case .whole: return [.config, .stories, .deals]
        case .tiles:
            guard let point else { return [.config] }
            let inSight = Tile.touching(Area(GeoCircle(center: point, radiusMeters: sightMeters)))
            return [.config] + covered(inSight.sorted { $0.middle.distance(to: point) < $1.middle.distance(to: point) })
        }
    }

    /// What a round fetches, the most needed first. The set depends on the phone's tile and the next one on its
    /// heading, never on where in the tile it is.
    func wanted(round point: Coordinate, heading: Double?) -> [Resource] {
        let needed = needed(round: point)
        guard case .tiles = self, let middle = Tile(containing: point)?.middle else { return needed }
        let next = heading.flatMap { Tile(containing: middle.moved(meters: Self.nextTileMeters, bearing: $0))?.middle }
        let neighbors = [middle, next].compactMap { $0 }.flatMap {
            Tile.touching(Area(GeoCircle(center: $0, radiusMeters: Self.neighborhoodMeters)))
        }
        return needed + covered(Set(neighbors).sorted()).filter { !needed.contains($0) }
    }

    /// The file that has every story at a point. Nil outside the coverage.
    func resourceWithStories(at point: Coordinate) -> Resource? {
        switch self {
        case .file: .places
        case .whole: .stories
        case .tiles: Tile(containing: point).flatMap { covered([$0]).first }
        }
    }

    /// The file that would show a new deal at a point. Outside the coverage that is the config, whose coverage would grow.
    func resourceWithDeals(at point: Coordinate) -> Resource? {
        switch self {
        case .file: nil
        case .whole: .deals
        case .tiles: resourceWithStories(at: point) ?? .config
        }
    }

    /// Those of some tiles that may be asked for.
    private func covered(_ tiles: [Tile]) -> [Resource] {
        guard case .tiles(let coverage) = self else { return [] }
        return tiles.filter { coverage?.contains($0) ?? true }.map(Resource.tile)
    }
}
