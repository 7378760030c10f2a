import HereaboutsGeo

extension [[MapPoint]] {
    /// The middle of the box that holds these lines, even if they lie across the antimeridian. They must have a point.
    var middle: MapPoint {
        let box = MapBox(self)
        guard box.east - box.west > MapPoint.halfTurn else { return box.center }

        // On the far side of the Earth, the same lines are in one piece.
        let turn = { (point: MapPoint) in
            MapPoint(x: point.x + (point.x < 0 ? MapPoint.halfTurn : -MapPoint.halfTurn), y: point.y)
        }
        return turn(MapBox(map { $0.map(turn) }).center)
    }

    /// A circle that holds these lines. They must have a point.
    var boundingCircle: GeoCircle {
        let center = middle.coordinate
        let centerVector = UnitVector(center)
        let distances = joined().lazy.map { centerVector.distance(to: UnitVector($0.coordinate)) }
        return GeoCircle(center: center, radiusMeters: distances.max() ?? 0)
    }
}

extension [MapPoint] {
    /// A ring needs three corners, and then its first again.
    static let fewestInRing = 4
    /// Simplifying can take time that grows with the square of a line's length, so it is done in pieces of this many.
    private static let longestPiece = 2000

    var isRing: Bool { count >= Self.fewestInRing && first == last }

    /// The line without the points that move it by less than `tolerance` units of latitude. Its ends stay.
    ///
    /// This is the method of Douglas and Peucker.
    func simplified(tolerance: Double) -> [MapPoint] {
        guard count > 2, tolerance > 0 else { return self }
        let eastScale = self[0].eastScale
        let pieceStarts = stride(from: 0, to: count - 1, by: Self.longestPiece)
        // The piece that comes first in the line is last here.
        var pieces = pieceStarts.reversed().map { (start: $0, end: Swift.min($0 + Self.longestPiece, count - 1)) }
        var kept = [self[0]]

        while let (start, end) = pieces.popLast() {
            var farthest: Int?
            var greatestSquare = tolerance * tolerance
            for index in start + 1..<end {
                let square = squaredDistanceFromOrigin(
                    toSegmentFrom: self[index].offset(to: self[start], eastScale: eastScale),
                    to: self[index].offset(to: self[end], eastScale: eastScale))
                if square > greatestSquare {
                    farthest = index
                    greatestSquare = square
                }
            }
            if let farthest {
                pieces.append((farthest, end))
                pieces.append((start, farthest))
            } else {
                kept.append(self[end])
            }
        }
        return kept
    }
}
