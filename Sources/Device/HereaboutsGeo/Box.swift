/// An axis-aligned box round some points of the unit sphere.
@usableFromInline package struct Box: Sendable {
    @usableFromInline var low = UnitVector(x: .infinity, y: .infinity, z: .infinity)
    @usableFromInline var high = UnitVector(x: -.infinity, y: -.infinity, z: -.infinity)

    package init(_ points: some Sequence<UnitVector>) {
        for point in points {
            low = UnitVector(x: min(low.x, point.x), y: min(low.y, point.y), z: min(low.z, point.z))
            high = UnitVector(x: max(high.x, point.x), y: max(high.y, point.y), z: max(high.z, point.z))
        }
    }

    package var widestAxis: Int {
        let size = high - low
        return size.x >= max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2
    }

    /// No point in the box is nearer than this, in metres.
    func distance(from point: UnitVector) -> Double { Earth.meters(overChord: squaredChord(to: point).squareRoot()) }

    @inlinable package func squaredChord(to point: UnitVector) -> Double {
        point.squaredChord(
            to: UnitVector(
                x: min(max(point.x, low.x), high.x), y: min(max(point.y, low.y), high.y),
                z: min(max(point.z, low.z), high.z)))
    }
}
