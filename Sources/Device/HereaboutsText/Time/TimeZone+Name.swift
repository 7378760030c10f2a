import Foundation

extension TimeZone {
    /// Finds a zone by its name in any letter case, such as `america/new_york`, or by an offset such as `UTC-05:00`.
    ///
    /// Returns nil if there is no such zone.
    package init?(name: String) {
        // Foundation itself reads an offset, and a name whose letter case is exact.
        if let zone = TimeZone(identifier: name) {
            self = zone
            return
        }
        let lowercasedName = name.lowercased()
        let identifier = Self.knownTimeZoneIdentifiers.first { $0.lowercased() == lowercasedName }
        guard let identifier else { return nil }
        self.init(identifier: identifier)
    }
}
