import Foundation
import HereaboutsStore
import HereaboutsStories

extension Database {
    /// Finishes the migration from schema 1 (the tables of release 0.1.0), which SQL alone cannot do, by checking the
    /// stories under the present rules. It does nothing a second time.
    ///
    /// - Returns: What an operator should be told, in sentences.
    @discardableResult
    package func finishUpgrade(at now: Date, observers: EditObservers) throws -> [String] {
        guard try read({ try $0.upgrading.isNeeded() }) else { return [] }
        // A SQLite file of that release cannot give unused space back to the disk until it has been rewritten once.
        defer { enableShrinking() }
        // The history lists this as a change of settings, since that kind cannot be undone.
        let label = Change.Label(.settings, "Checked the stories of an earlier release", by: "the upgrade")
        return try edit(at: now, as: label, priority: .urgent, observers: observers) { edit in
            // Another server that shares the database may have done the upgrade since the check above.
            guard try edit.connection.upgrading.isNeeded() else { return [] }
            return try Schema1Upgrade(edit: edit).run()
        }
    }
}

extension SiteSettings {
    /// The street map that release 0.1.0 stored as its default. No admin chose it, so the upgrade clears it, and no map
    /// is fetched from another host until an admin does choose one.
    private static let firstReleasesMapTiles = "https://tile.openstreetmap.org/{z}/{x}/{y}.png"

    /// Gives settings that release 0.1.0 stored or exported the meaning that they had then.
    mutating func upgradeFromFirstRelease() {
        // A blank address meant the public Nominatim server.
        if geocoder == .nominatim, geocoderURL.isEmpty { geocoderURL = "https://" + Self.publicNominatimHost }
        if mapTiles == Self.firstReleasesMapTiles { mapTiles = "" }
    }
}
