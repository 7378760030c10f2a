import HereaboutsModel
import HereaboutsOSM

/// Every address on a map that gives one street name. A large map has hundreds of Main Streets, and this finds the
/// addresses of one of them without going through all.
struct StreetAddresses: Sendable {
    struct Entry {
        let address: MapAddress
        let point: Point
    }

    /// From south to north.
    private let entries: [Entry]

    init(_ addresses: [MapAddress], in plane: Plane) {
        let entries = addresses.map { Entry(address: $0, point: plane.point(at: $0.coordinate)) }
        self.entries = entries.sorted { $0.point.y < $1.point.y }
    }

    var all: [Entry] { entries }

    func within(_ meters: Double, of center: Point) -> [Entry] {
        let start = entries.partitionPoint { $0.point.y >= center.y - meters }
        let end = entries.partitionPoint { $0.point.y > center.y + meters }
        return entries[start..<end].filter { $0.point.distance(to: center) <= meters }
    }
}
