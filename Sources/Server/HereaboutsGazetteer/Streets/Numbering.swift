import HereaboutsModel
import HereaboutsOSM

/// The house numbers that are mapped along one road, from which the position of any other can be estimated.
struct Numbering: Sendable {
    struct House: Sendable {
        let text: String
        let values: ClosedRange<Int>
        let point: Point
        let postcode: String?
        let isInterpolated: Bool

        var value: Int { values.lowerBound }
    }

    /// Where a number probably is.
    struct Estimate: Sendable {
        var point: Point
        /// About how far out the point may be.
        var errorMeters: Double
        var postcode: String?
    }

    /// Even a mapped number is this far from where someone else would put it.
    static let leastErrorMeters = 15.0
    /// Houses are unevenly spaced. An estimate between two is out by about this share of its distance from the nearer.
    private static let interpolationErrorShare = 0.3
    /// Beyond the last house, the numbers may not go on as they did.
    private static let extrapolationErrorShare = 0.5
    /// Two houses show how the numbers run only if they are this far apart.
    private static let shortestBaselineMeters = 80.0
    /// If two houses are further apart than this for each number, one of them is in another town or wrongly mapped.
    private static let mostMetersPerNumber = 40.0
    /// A house on the same side of the road is preferred if its number is at most this much further off.
    private static let sameSideAllowance = 20

    /// In rising order.
    let houses: [House]
    /// Whether the numbers are a block and a house, as "219-32" is.
    let hyphenatesBlocks: Bool

    init(_ addresses: [MapAddress], in plane: Plane) {
        let numbered = addresses.compactMap { address in
            HouseNumber.leading(Word.split(address.number)[...]).map { (number: $0.number, address: address) }
        }
        let hyphenatesBlocks = 2 * numbered.count { $0.number.second != nil } > numbered.count
        let houses = numbered.map { number, address in
            House(
                text: number.text, values: number.values(hyphenatesBlocks: hyphenatesBlocks),
                point: plane.point(at: address.coordinate), postcode: address.postcode,
                isInterpolated: address.isInterpolated)
        }
        self.houses = houses.sorted { $0.value < $1.value }
        self.hyphenatesBlocks = hyphenatesBlocks
    }

    /// How far apart consecutive numbers are on the whole, or nil if there are too few to tell.
    var metersPerNumber: Double? {
        guard let first = houses.first, let last = houses.last else { return nil }
        return Self.isBaseline(first, last) ? Self.metersPerNumber(from: first, to: last) : nil
    }

    /// The houses that have a number. If there is no "21a", those are the ones with 21.
    func houses(numbered number: HouseNumber, value: Int) -> [House] {
        let exact = houses.filter { $0.text == number.text }
        guard exact.isEmpty else { return exact }
        return houses.filter { $0.values.contains(value) && Self.isSameSide($0.value, value) }
    }

    /// Estimates where a number is from the houses on either side of it, or else from the nearest.
    ///
    /// - Parameter usualMetersPerNumber: How far apart numbers are in this district, for a road that does not show it.
    func estimate(of value: Int, usualMetersPerNumber: Double) -> Estimate? {
        let firstAbove = houses.partitionPoint { $0.value > value }
        let below = Self.neighbor(of: value, among: houses[..<firstAbove].reversed())
        let above = Self.neighbor(of: value, among: houses[firstAbove...])

        var estimates = [below, above].compactMap { $0 }.map {
            extrapolate(to: value, from: $0, usualMetersPerNumber: usualMetersPerNumber)
        }
        if let below, let above, Self.metersPerNumber(from: below, to: above) <= Self.mostMetersPerNumber {
            estimates.append(
                Self.estimate(of: value, inLineWith: below, above, errorShare: Self.interpolationErrorShare))
        }
        return estimates.min { $0.errorMeters < $1.errorMeters }
    }

    private func extrapolate(to value: Int, from nearest: House, usualMetersPerNumber: Double) -> Estimate {
        // The line is drawn through a house on the far side of the nearest one.
        let partner =
            value >= nearest.value
            ? houses.last { $0.value < nearest.value && Self.isBaseline($0, nearest) }
            : houses.first { $0.value > nearest.value && Self.isBaseline($0, nearest) }
        if let partner {
            return Self.estimate(of: value, inLineWith: nearest, partner, errorShare: Self.extrapolationErrorShare)
        }

        let metersAway = Double(abs(value - nearest.value)) * usualMetersPerNumber
        return Estimate(
            point: nearest.point, errorMeters: Self.leastErrorMeters + metersAway, postcode: nearest.postcode)
    }

    private static func estimate(of value: Int, inLineWith one: House, _ other: House, errorShare: Double) -> Estimate {
        let share = Double(value - one.value) / Double(other.value - one.value)
        let point = one.point + (other.point - one.point) * share
        let nearer = share <= 0.5 ? one : other
        let errorMeters = leastErrorMeters + errorShare * point.distance(to: nearer.point)
        return Estimate(point: point, errorMeters: errorMeters, postcode: nearer.postcode)
    }

    /// The first of some houses, which come nearest first, or one soon after it that is on the number's own side.
    private static func neighbor(of value: Int, among houses: some Collection<House>) -> House? {
        guard let nearest = houses.first else { return nil }
        let close = houses.prefix { abs($0.value - nearest.value) <= sameSideAllowance }
        return close.first { isSameSide($0.value, value) } ?? nearest
    }

    private static func isSameSide(_ one: Int, _ other: Int) -> Bool {
        (one - other).isMultiple(of: 2)
    }

    private static func isBaseline(_ one: House, _ other: House) -> Bool {
        let isLongEnough = one.point.distance(to: other.point) >= shortestBaselineMeters
        return isLongEnough && metersPerNumber(from: one, to: other) <= mostMetersPerNumber
    }

    /// Not finite for two houses with one number.
    private static func metersPerNumber(from one: House, to other: House) -> Double {
        one.point.distance(to: other.point) / Double(abs(one.value - other.value))
    }
}
