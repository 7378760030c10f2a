// A map has millions of buildings and addresses. A row and an R*Tree entry for each would take most of an import's
// time, so those that lie together share a row.

/// Addresses that are on one street, and near each other.
struct AddressBatch {
    private(set) var box = MapBox()
    private(set) var blob = BlobWriter()

    mutating func add(number: String, at point: MapPoint, postcode: String?, isInterpolated: Bool) {
        box.add(point)
        blob.add(number)
        blob.add(point)
        blob.add(postcode ?? "")
        blob.add(isInterpolated ? 1 : 0)
    }

    static func addresses(in bytes: [UInt8], streetName: String) throws -> [MapAddress] {
        var reader = BlobReader(bytes)
        var addresses: [MapAddress] = []
        while !reader.isAtEnd {
            let address = try MapAddress(
                number: reader.text(), streetName: streetName, coordinate: reader.point().coordinate,
                postcode: reader.optionalText(), isInterpolated: reader.number() == 1)
            addresses.append(address)
        }
        return addresses
    }
}

/// Shapes that are drawn at the same zooms, and are near each other.
struct ShapeBatch {
    private(set) var box = MapBox()
    private(set) var blob = BlobWriter()

    /// Each shape follows its box and its length, so that one that is out of view need not be unpacked.
    ///
    /// - Parameter scratch: Memory to work in, which the caller keeps so that it is allocated only once.
    mutating func add(
        _ kind: MapShape.Kind, name: String?, parts: [[MapPoint]], in shapeBox: MapBox, scratch: inout BlobWriter
    ) {
        scratch.removeAll()
        scratch.add(kind.rawValue)
        scratch.add(name ?? "")
        scratch.add(parts, from: shapeBox.southWest)

        box.add(shapeBox)
        blob.add(shapeBox.southWest)
        blob.add(shapeBox.northEast, from: shapeBox.southWest)
        blob.add(scratch)
    }

    static func shapes(in bytes: [UInt8], touching views: [MapBox]) throws -> [MapShape] {
        var reader = BlobReader(bytes)
        var shapes: [MapShape] = []
        while !reader.isAtEnd {
            let southWest = try reader.point()
            let northEast = try reader.point(from: southWest)
            let length = try reader.count()
            let box = MapBox(west: southWest.x, east: northEast.x, south: southWest.y, north: northEast.y)
            guard views.contains(where: box.touches) else {
                reader.skip(length)
                continue
            }
            guard let kind = try MapShape.Kind(rawValue: reader.number()) else { throw BlobReader.damage }
            let name = try reader.optionalText()
            let parts = try reader.lines(from: southWest).map { $0.map(\.coordinate) }
            shapes.append(MapShape(kind: kind, name: name, parts: parts))
        }
        return shapes
    }
}
