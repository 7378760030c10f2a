/// A line through some points, along which distances can be measured.
struct Line {
    private let points: [Point]
    /// How far along the line each point is.
    private let distances: [Double]

    /// - Parameter points: There must be at least one.
    init(_ points: [Point]) {
        self.points = points
        var distances = [0.0]
        for (start, end) in zip(points, points.dropFirst()) {
            distances.append(distances[distances.count - 1] + (end - start).length)
        }
        self.distances = distances
    }

    var length: Double { distances[distances.count - 1] }

    /// The point at a distance along the line, or the line's end if the distance is beyond that.
    func point(at distance: Double) -> Point {
        guard distance > 0 else { return points[0] }
        guard let next = distances.firstIndex(where: { $0 >= distance }) else { return points[points.count - 1] }
        let share = (distance - distances[next - 1]) / (distances[next] - distances[next - 1])
        return points[next - 1] + (points[next] - points[next - 1]) * share
    }

    /// Joins pieces that meet at their ends. OpenStreetMap stores a street or a coast as many such pieces.
    ///
    /// Where several pieces meet, the line goes on by the straightest. A piece may be turned round to fit.
    static func join(_ pieces: [[Point]]) -> [[Point]] {
        let pieces = pieces.filter { $0.count > 1 }
        var indicesByEnd: [Point: [Int]] = [:]
        for (index, piece) in pieces.enumerated() {
            indicesByEnd[piece[0], default: []].append(index)
            indicesByEnd[piece[piece.count - 1], default: []].append(index)
        }
        var isUsed = Array(repeating: false, count: pieces.count)

        func extend(_ line: inout [Point]) {
            while true {
                let end = line[line.count - 1]
                let heading = (end - line[line.count - 2]).angle
                let choices = indicesByEnd[end, default: []].filter { !isUsed[$0] }.map { index in
                    let points = pieces[index][0] == end ? pieces[index] : pieces[index].reversed()
                    return (index: index, points: points, turn: turn(from: heading, to: (points[1] - end).angle))
                }
                guard let straightest = choices.min(by: { $0.turn < $1.turn }) else { return }
                isUsed[straightest.index] = true
                line += straightest.points.dropFirst()
            }
        }

        var lines: [[Point]] = []
        for index in pieces.indices where !isUsed[index] {
            isUsed[index] = true
            // The line grows backwards first, so that it ends up in the direction of this piece.
            var line = Array(pieces[index].reversed())
            extend(&line)
            line.reverse()
            extend(&line)
            lines.append(line)
        }
        return lines
    }

    /// The size of the turn between two directions, in radians from 0 to π.
    static func turn(from oldAngle: Double, to newAngle: Double) -> Double {
        abs((newAngle - oldAngle).remainder(dividingBy: 2 * .pi))
    }
}
