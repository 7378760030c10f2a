import COsmium
import Foundation

/// A node, a way or a relation of an extract. It points into the reader's memory, so it must not be kept.
struct MapElement {
    /// Nodes, ways and relations are each numbered on their own.
    struct ID: Hashable {
        var type: OSMType
        var number: Int64
    }

    /// OpenStreetMap allows no longer value.
    static let longestValue = 255
    /// The most values that are taken from a list such as "4;6;8".
    static let longestList = 50

    let raw: OSMElement

    var id: ID { ID(type: raw.type, number: raw.id) }
    var isNode: Bool { raw.type == .node }
    var isWay: Bool { raw.type == .way }
    var nodes: UnsafeBufferPointer<OSMNode> { UnsafeBufferPointer(start: raw.nodes, count: raw.nodeCount) }

    // MARK: Tags

    func has(_ key: TagKey) -> Bool {
        raw.values[key.rawValue] != nil
    }

    /// Nil if the tag is missing or blank. Bytes that are not UTF-8 become the replacement character.
    subscript(key: TagKey) -> String? {
        guard let bytes = raw.values[key.rawValue] else { return nil }
        let value = String(cString: bytes)
        guard value.utf8.count > Self.longestValue else { return Self.trimmed(value) }
        return Self.trimmed(String(value.unicodeScalars.prefix(Self.longestValue)))
    }

    /// The values of a tag that may hold a list.
    func list(_ key: TagKey, separators: String = ";") -> [String] {
        guard let value = self[key] else { return [] }
        guard value.utf8.contains(where: separators.utf8.contains) else { return [value] }
        let items = value.split(whereSeparator: separators.contains).prefix(Self.longestList)
        return items.compactMap { Self.trimmed(String($0)) }
    }

    /// Whether the tag is there, with any value but "no".
    func says(_ key: TagKey) -> Bool {
        has(key) && self[key] != "no"
    }

    /// Its old, official, short, local and English names.
    var otherNames: [String] {
        [.altName, .oldName, .officialName, .shortName, .localName, .englishName].flatMap { list($0) }
    }

    private static func trimmed(_ text: String) -> String? {
        guard let first = text.utf8.first, let last = text.utf8.last else { return nil }
        // Few values need trimming, and it is slow.
        let space = UInt8(ascii: " ")
        guard first <= space || last <= space else { return text }
        let trimmed = text.trimmingCharacters(in: .whitespacesAndNewlines)
        return trimmed.isEmpty ? nil : trimmed
    }

    // MARK: Members

    /// The members of a relation that have one of these roles.
    func members(withRoles roles: Set<String>) -> [ID] {
        let members = UnsafeBufferPointer(start: raw.members, count: raw.memberCount)
        return members.filter { roles.contains(String(cString: $0.role)) }.map { ID(type: $0.type, number: $0.id) }
    }
}

/// Where an element is, as far as the extract has its nodes.
struct ElementGeometry {
    /// A node's one point, or lines, or rings. None is empty.
    private(set) var parts: [[MapPoint]] = []
    /// Whether the parts are rings.
    private(set) var isClosed = false
    /// The indexes of the parts that are holes, each in the last outer ring before it.
    private var holeIndexes: Set<Int> = []

    /// Nil if the extract has too few of the element's nodes.
    init?(_ element: MapElement) {
        var remaining = element.nodes[...]
        for part in UnsafeBufferPointer(start: element.raw.parts, count: element.raw.partCount) {
            let nodes = remaining.prefix(part.nodeCount)
            remaining = remaining.dropFirst(part.nodeCount)
            if part.role == .innerRing {
                holeIndexes.insert(parts.count)
            }
            let isLoop = element.isWay && nodes.first?.id == nodes.last?.id
            if part.role != .plain || (isLoop && !element.has(.highway)) {
                addRing(nodes)
            } else {
                addLines(nodes, fewestPoints: element.isNode ? 1 : 2)
            }
        }
        guard !parts.isEmpty else { return nil }
        if element.isWay {
            isClosed = parts.count == 1 && parts[0].isRing && element[.area] != "no"
        }
    }

    /// Each outer ring, followed by its holes. There are none unless it is closed.
    var polygons: [[[MapPoint]]] {
        guard isClosed else { return [] }
        var polygons: [[[MapPoint]]] = []
        for (index, ring) in parts.enumerated() {
            if holeIndexes.contains(index), !polygons.isEmpty {
                polygons[polygons.count - 1].append(ring)
            } else {
                polygons.append([ring])
            }
        }
        return polygons
    }

    /// A ring takes a short cut past any nodes that are missing.
    private mutating func addRing(_ nodes: Slice<UnsafeBufferPointer<OSMNode>>) {
        var ring: [MapPoint] = []
        ring.reserveCapacity(nodes.count)
        for node in nodes where node.isLocated {
            ring.append(MapPoint(node))
        }
        guard let first = ring.first else { return }
        if ring.last != first {
            ring.append(first)
        }
        guard ring.isRing else { return }
        parts.append(ring)
        isClosed = true
    }

    /// A line is broken where nodes are missing, so that a road does not seem to run along the extract's edge.
    private mutating func addLines(_ nodes: Slice<UnsafeBufferPointer<OSMNode>>, fewestPoints: Int) {
        for run in nodes.split(whereSeparator: { !$0.isLocated }) where run.count >= fewestPoints {
            parts.append(run.map(MapPoint.init))
        }
    }
}

extension MapPoint {
    init(_ node: OSMNode) {
        self.init(x: Int(node.x), y: Int(node.y))
    }
}
