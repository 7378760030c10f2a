import HereaboutsText

/// One closed ring of a polygon from ``ArcGIS``, on a flat plane.
///
/// ArcGIS gives all of a feature's outlines and holes as one list, in any order, and only their direction tells them
/// apart. GeoJSON needs each outline together with its own holes.
struct ArcGISRing {
    /// The most points in all of one feature's rings. More would make matching holes to outlines slow, and a story's
    /// place may not have so many anyway.
    private static let mostPoints = 20_000

    private let points: [SIMD2<Double>]
    /// The area inside the ring, which is negative if the ring runs clockwise.
    private let signedArea: Double

    /// The points as GeoJSON has them.
    var positions: [[Double]] { points.map { [$0.x, $0.y] } }

    init(_ json: JSONValue) throws(FieldError) {
        points = try (json.elements ?? []).map(Self.point)
        signedArea = Self.signedArea(of: points)
    }

    /// Sorts rings into polygons, each of which is an outline and then its holes.
    ///
    /// A clockwise ring is an outline, and an anticlockwise one is a hole in the smallest outline round it.
    static func polygons(of rings: [ArcGISRing]) throws(FieldError) -> [[ArcGISRing]] {
        let pointCount = rings.reduce(0) { $0 + $1.points.count }
        guard pointCount <= mostPoints else { throw FieldError("its rings have more than \(mostPoints) points") }

        // An outline's area is negative, so the greatest signed area belongs to the smallest outline.
        let outlinesFromSmallest = rings.filter { $0.signedArea < 0 }.sorted { $0.signedArea > $1.signedArea }
        let holesFromLargest = rings.filter { $0.signedArea >= 0 }.sorted { $0.signedArea > $1.signedArea }
        var polygons = outlinesFromSmallest.map { [$0] }
        for hole in holesFromLargest {
            // One point inside is enough. The others may lie on the outline, where `encloses` can give either answer.
            let enclosingIndex = polygons.firstIndex { polygon in
                let outline = polygon[0]
                return hole.points.contains(where: outline.encloses)
            }
            if let index = enclosingIndex {
                polygons[index].append(hole)
            } else {
                // No outline is round this ring, so it is itself an outline, from a program that draws them
                // anticlockwise. These rings are taken largest first, so it is in `polygons` before its own holes are
                // tried.
                polygons.append([hole])
            }
        }
        return polygons
    }

    /// A point is inside if a ray from it to the east crosses an odd number of edges.
    private func encloses(_ point: SIMD2<Double>) -> Bool {
        let edges = zip(points, points.dropFirst() + points.prefix(1))
        let crossingCount = edges.count { start, end in
            let spansRay = (start.y > point.y) != (end.y > point.y)
            guard spansRay else { return false }
            let crossingX = start.x + (point.y - start.y) / (end.y - start.y) * (end.x - start.x)
            return point.x < crossingX
        }
        return !crossingCount.isMultiple(of: 2)
    }

    /// Reads x and y, each of which may be a number or a string. Any further values, such as a height, are ignored.
    private static func point(_ json: JSONValue) throws(FieldError) -> SIMD2<Double> {
        let texts = (json.elements ?? []).prefix(2).compactMap(\.text)
        let numbers = texts.compactMap(Numeral.parse)
        guard numbers.count == 2 else { throw FieldError("a position must be two numbers: [x, y]") }
        return SIMD2(numbers[0], numbers[1])
    }

    /// The shoelace formula, with the first point as the origin. The edge back to that point then adds nothing, so it
    /// does not matter whether the ring repeats the point at its end.
    private static func signedArea(of points: [SIMD2<Double>]) -> Double {
        guard let origin = points.first else { return 0 }
        let offsets = points.map { $0 - origin }
        var doubledArea = 0.0
        for (start, end) in zip(offsets, offsets.dropFirst()) {
            doubledArea = doubledArea + start.x * end.y - end.x * start.y
        }
        return doubledArea / 2
    }
}
