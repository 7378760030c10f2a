import HereaboutsGeo
import HereaboutsOSM

/// Reads the course and the house numbers of roads from the map, and keeps those that were lately used.
struct RoadReader: Sendable {
    /// That many roads take some tens of megabytes.
    private static let cachedRoadCount = 4000

    /// An address belongs to a road of exactly its name that is this near. A campus's can be well back from the road.
    private static let farthestHouseMeters = 600.0
    /// An address that leaves out the road's direction or type must be nearer, since another road may fit it too.
    private static let farthestLooselyNamedHouseMeters = 120.0

    let map: LocalMap
    let plane: Plane
    let index: StreetIndex
    /// The language of most of the roads' names.
    private let usualLanguage: Language
    private let addressesByStreetName = Cache<String, StreetAddresses>(capacity: cachedRoadCount)
    private let centerlines = Cache<Int, Centerline>(capacity: cachedRoadCount)
    private let numberings = Cache<Int, Numbering>(capacity: cachedRoadCount)

    init(map: LocalMap, plane: Plane) throws {
        self.map = map
        self.plane = plane
        index = StreetIndex(streets: try map.streets(), addressStreetNames: try map.addressStreetNames())
        usualLanguage = Language.detect(inStreetTypes: index.roads.compactMap(\.name.type))
    }

    /// The language in which to write an address on a street.
    func language(of name: StreetName?) -> Language {
        Language.having(streetType: name?.type) ?? usualLanguage
    }

    func centerline(of road: Road) throws -> Centerline {
        try centerlines.value(for: road.id) {
            Centerline(try road.streetIDs.flatMap(map.lines), in: plane)
        }
    }

    func numbering(of road: Road) throws -> Numbering {
        try numberings.value(for: road.id) {
            Numbering(try addresses(on: road), in: plane)
        }
    }

    /// The roads that may come within some distance of a point, each once.
    func roads(near coordinate: Coordinate, withinMeters meters: Double) throws -> [Road] {
        var seenIDs: Set<Int> = []
        let roads = try map.streets(near: coordinate, withinMeters: meters).compactMap { index.road(ofStreet: $0.id) }
        return roads.filter { seenIDs.insert($0.id).inserted }
    }

    private func addresses(on road: Road) throws -> [MapAddress] {
        var found: [StreetAddresses.Entry] = []
        for name in index.addressNames(of: road) {
            let named = try addressesByStreetName.value(for: name.text) {
                StreetAddresses(try map.addresses(onStreetNamed: name.text), in: plane)
            }
            guard let bounds = road.bounds else {
                found += named.all
                continue
            }

            let near = named.within(bounds.radiusMeters + Self.farthestHouseMeters, of: plane.point(at: bounds.center))
            if name.isExact {
                found += near
            } else {
                let centerline = try centerline(of: road)
                found += near.filter { centerline.distance(to: $0.point) <= Self.farthestLooselyNamedHouseMeters }
            }
        }
        return found.map(\.address)
    }
}
