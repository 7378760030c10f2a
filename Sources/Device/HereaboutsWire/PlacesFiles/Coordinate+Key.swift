import HereaboutsGeo

extension Coordinate {
    /// A key keeps six decimal places, which is about 10 cm on the ground.
    private static let keyUnitsPerDegree = 1e6

    /// Text that is the same for two spellings of one position, by which a row is recognised when it is read again.
    ///
    /// The form must never change, because stored ids are derived from it.
    package var key: String {
        let roundedLatitude = (latitude * Self.keyUnitsPerDegree).rounded()
        let roundedLongitude = (longitude * Self.keyUnitsPerDegree).rounded()
        return "\(roundedLatitude)|\(roundedLongitude)"
    }
}
