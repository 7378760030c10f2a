import COsmium
import Foundation
import HereaboutsGeo

/// Makes an `.osm.pbf` file, for tests and benchmarks.
///
///     var extract = ExtractWriter()
///     extract.addWay(through: [start, end], tags: ["highway": "residential", "name": "Mill Lane"])
///     try extract.write(to: path)
///
/// Each `add` returns the new element's id. Nodes, ways and relations are each numbered from 1.
package struct ExtractWriter: Sendable {
    package enum Member: Sendable {
        case node(Int, role: String)
        case way(Int, role: String)
    }

    /// Ways to write a file that is not as it should be, or is easy to damage.
    package enum Oddity: Sendable {
        case history, waysBeforeNodes, uncompressed
    }

    /// Keys and values in turn, each ended by a zero byte.
    private typealias PackedTags = [CChar]

    private var nodes: [(x: Int32, y: Int32, tags: PackedTags)] = []
    private var ways: [(nodeIDs: [Int], tags: PackedTags)] = []
    private var relations: [(members: [Member], tags: PackedTags)] = []
    /// The nodes that ``addWay(through:tags:)`` has made.
    private var sharedNodeIDs: [Coordinate: Int] = [:]

    package init() {}

    package var nodeCount: Int { nodes.count }

    /// The coordinate need not be valid.
    @discardableResult
    package mutating func addNode(at coordinate: Coordinate, tags: [String: String] = [:]) -> Int {
        let mostDegrees = 214.0  // More would not fit in the format's 32 bits.
        let x = MapPoint.units(ofDegrees: coordinate.longitude, limit: mostDegrees)
        let y = MapPoint.units(ofDegrees: coordinate.latitude, limit: mostDegrees)
        nodes.append((Int32(x), Int32(y), Self.pack(tags)))
        return nodes.count
    }

    /// The nodes need not exist.
    @discardableResult
    package mutating func addWay(nodes nodeIDs: [Int], tags: [String: String] = [:]) -> Int {
        ways.append((nodeIDs, Self.pack(tags)))
        return ways.count
    }

    /// Adds a way and its nodes. Ways that are added like this share a node wherever they share a coordinate.
    @discardableResult
    package mutating func addWay(through coordinates: [Coordinate], tags: [String: String] = [:]) -> Int {
        let nodeIDs = coordinates.map { coordinate in
            let id = sharedNodeIDs[coordinate] ?? addNode(at: coordinate)
            sharedNodeIDs[coordinate] = id
            return id
        }
        return addWay(nodes: nodeIDs, tags: tags)
    }

    /// Adds a way that goes round the corners and back to the first.
    @discardableResult
    package mutating func addArea(corners: [Coordinate], tags: [String: String] = [:]) -> Int {
        addWay(through: corners + corners.prefix(1), tags: tags)
    }

    @discardableResult
    package mutating func addRelation(members: [Member], tags: [String: String]) -> Int {
        relations.append((members, Self.pack(tags)))
        return relations.count
    }

    package func write(to path: String, oddity: Oddity? = nil) throws {
        var format = "pbf,add_metadata=false"
        if oddity == .history { format += ",history=true" }
        if oddity == .uncompressed { format += ",pbf_compression=none" }
        let failure = MapError(.storage, "\(path) could not be written")
        guard let file = osmOpenWriter(URL(fileURLWithPath: path).path, format) else { throw failure }

        if oddity == .waysBeforeNodes {
            writeWays(to: file)
            writeNodes(to: file)
        } else {
            writeNodes(to: file)
            writeWays(to: file)
        }
        writeRelations(to: file)
        guard osmCloseWriter(file) else { throw failure }
    }

    private func writeNodes(to file: OpaquePointer) {
        for (id, node) in zip(1..., nodes) {
            Self.write(.node, id: id, x: node.x, y: node.y, tags: node.tags, to: file)
        }
    }

    private func writeWays(to file: OpaquePointer) {
        for (id, way) in zip(1..., ways) {
            let members = way.nodeIDs.map { OSMMember(type: .node, id: Int64($0), role: nil) }
            Self.write(.way, id: id, tags: way.tags, members: members, to: file)
        }
    }

    private func writeRelations(to file: OpaquePointer) {
        for (id, relation) in zip(1..., relations) {
            let members = relation.members.map { member in
                switch member {
                case .node(let id, let role): OSMMember(type: .node, id: Int64(id), role: strdup(role))
                case .way(let id, let role): OSMMember(type: .way, id: Int64(id), role: strdup(role))
                }
            }
            Self.write(.relation, id: id, tags: relation.tags, members: members, to: file)
            for member in members {
                free(UnsafeMutablePointer(mutating: member.role))
            }
        }
    }

    private static func write(
        _ type: OSMType, id: Int, x: Int32 = 0, y: Int32 = 0, tags: PackedTags, members: [OSMMember] = [],
        to file: OpaquePointer
    ) {
        tags.withUnsafeBufferPointer { tags in
            members.withUnsafeBufferPointer { members in
                var element = OSMNewElement(
                    type: type, id: Int64(id), x: x, y: y, tags: tags.baseAddress, tagsSize: tags.count,
                    members: members.baseAddress, memberCount: members.count)
                osmWrite(file, &element)
            }
        }
    }

    private static func pack(_ tags: [String: String]) -> PackedTags {
        guard !tags.isEmpty else { return [] }
        var packed: PackedTags = []
        for (key, value) in tags.sorted(by: <) {
            packed += key.utf8CString.prefix { $0 != 0 } + [0]
            packed += value.utf8CString.prefix { $0 != 0 } + [0]
        }
        return packed
    }
}
