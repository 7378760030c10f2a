import Foundation
import HereaboutsStore
import HereaboutsStories

extension Database {
    /// Finishes the migration from schema 1, which SQL alone cannot do, by checking the stories under the present
    /// rules. It does nothing a second time.
    ///
    /// - Returns: What an operator should be told, in sentences.
    @discardableResult
    package func finishUpgrade(at now: Date, observers: EditObservers) throws -> [String] {
        guard try read({ try $0.upgrading.isNeeded() }) else { return [] }
        defer { enableShrinking() }
        let label = Change.Label(.settings, "Checked the stories of an earlier release", by: "the upgrade")
        return try edit(at: now, as: label, priority: .urgent, observers: observers) { edit in
            // Another node may have been first.
            guard try edit.connection.upgrading.isNeeded() else { return [] }
            return try Schema1Upgrade(edit: edit).run()
        }
    }
}

extension SiteSettings {
    /// Release 0.1.0 stored this base map as a default, so its being in the settings is no admin's choice.
    private static let firstReleasesMapTiles = "https://tile.openstreetmap.org/{z}/{x}/{y}.png"

    /// Gives settings that release 0.1.0 stored or exported the meaning that they had then.
    mutating func upgradeFromFirstRelease() {
        // A blank address meant the public server.
        if geocoder == .nominatim, geocoderURL.isEmpty { geocoderURL = "https://" + Self.publicNominatimHost }
        if mapTiles == Self.firstReleasesMapTiles { mapTiles = "" }
    }
}
