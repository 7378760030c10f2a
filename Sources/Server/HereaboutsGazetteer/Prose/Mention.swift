import HereaboutsGeo

/// Some words of a sentence that name a place on the map.
struct Mention {
    /// How a place is named, which says how likely the words are to be a place at all, and one that matters.
    enum Form {
        /// An address, a block or a corner.
        case exact
        /// A name that says what it is of, such as "Clark Park", or one that an editor has placed.
        case clearName
        /// A name that could also be a person's or an ordinary phrase.
        case doubtfulName
        case street
    }

    /// A rival that is this far from a neighbourhood, or further, loses `farFromLocalityHandicap` of its prominence.
    private static let farFromLocalityMeters = 3000.0
    private static let farFromLocalityHandicap = 0.25

    /// The indices of the words in their sentence.
    let range: Range<Int>
    let form: Form
    /// The rival readings, the best first. There is at least one.
    private(set) var readings: [Reading]
    /// How well the words fit the best reading, which is about the chance that they name a place at all.
    let fit: Double
    private let unweighed: [Reading]

    /// Nil if there is no reading.
    init?(_ range: Range<Int>, _ form: Form, readings: [Reading]) {
        self.readings = readings.weighed
        guard !self.readings.isEmpty else { return nil }
        unweighed = readings
        fit = readings.bestFit
        self.range = range
        self.form = form
    }

    var best: Reading { readings[0] }

    /// Weighs the rivals again, in favour of those that are near the towns and neighbourhoods that the post names.
    mutating func preferReadings(near localities: [GeoCircle]) {
        guard readings.count > 1, !localities.isEmpty else { return }

        let favored = unweighed.map { reading in
            let remoteness = localities.map { locality in
                let meters = max(locality.edgeDistance(from: reading.match.circle.center), 0)
                return min(meters / Self.farFromLocalityMeters, 1)
            }
            let meanRemoteness = remoteness.reduce(0, +) / Double(localities.count)

            var favored = reading
            favored.prominence *= 1 - Self.farFromLocalityHandicap * meanRemoteness
            return favored
        }
        readings = favored.weighed
    }
}
