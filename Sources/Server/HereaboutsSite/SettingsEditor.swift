import HereaboutsStore
import HereaboutsStories
import HereaboutsText

/// Changes what applies to a whole site: its alert config, its settings and its no-alert areas.
///
/// Each change is one transaction, and one entry in the site's history. A change that may stop alerts may use the
/// disk's reserve, so that it works when the disk is full.
package struct SettingsEditor {
    /// What came of a change to the settings.
    package struct SettingsOutcome {
        package let settings: Versioned<SiteSettings>
        /// How many published stories were made drafts, because their category is now sensitive.
        package let heldCount: Int
    }

    private let site: Site
    private let author: String

    /// - Parameter author: The name under which the history lists the changes.
    package init(site: Site, author: String) {
        self.site = site
        self.author = author
    }

    /// Changes the rules by which phones decide when to alert. The change may be the one that switches all alerts off.
    package func updateConfig(with changes: JSONValue, checkVersion: VersionCheck) throws -> Versioned<AlertConfig> {
        try site.edit(as: label("Changed the alert policy"), priority: .mayUseReserve) { edit in
            let config = try edit.connection.site.alertConfig().updated(with: changes)
            try checkVersion(edit.connection.site.configVersion())
            try edit.save(config)
            return try edit.connection.site.versionedConfig()
        }
    }

    /// Changes the site's settings, and brings the stories into line with them.
    ///
    /// - Parameter changes: The settings to change. They are read once the transaction has begun.
    package func updateSettings(
        from changes: @autoclosure () throws -> JSONFields, checkVersion: VersionCheck
    ) throws -> SettingsOutcome {
        try site.edit(as: label("Changed the site's settings")) { edit in
            var settings = try edit.connection.site.settings()
            let oldLogoName = settings.appearance.logoName
            try settings.update(from: changes())
            if let name = settings.appearance.logoName, name != oldLogoName {
                guard try edit.connection.uploads(.image).has(name) else {
                    throw FieldError("there is no such image. Upload it again", field: "logo")
                }
            }
            // This throws if the settings would break the usage policy of the public geocoder, Nominatim.
            try settings.checkGeocoder()
            try checkVersion(edit.connection.site.settingsVersion())

            let heldCount = try edit.save(settings)
            if heldCount > 0 {
                edit.historyLabel.summary += ", which made drafts of \(heldCount) in sensitive categories"
            }
            return SettingsOutcome(settings: try edit.connection.site.versionedSettings(), heldCount: heldCount)
        }
    }

    /// Makes or replaces a no-alert area, which stops the alerts of the places that reach into it.
    ///
    /// - Parameter checkVersion: Is given a hash of the stored area's content, or 0 if the area is new.
    /// - Returns: The places of stories that will not alert because of a no-alert area.
    package func setArea(_ area: NoAlertArea, checkVersion: VersionCheck) throws -> SilencedPlaces {
        try site.edit(as: label("Set the no-alert area \(area.name.quoted)"), priority: .mayUseReserve) { edit in
            // The gate is what checks each story against the areas, so it has them loaded already.
            let old = try edit.gate.noAlertAreas.first { $0.id == area.id }
            try checkVersion(old?.contentVersion ?? 0)
            try edit.setArea(area.id, to: area)
            return edit.silenced
        }
    }

    /// Removes a no-alert area, so that the places in it may alert again. Does nothing if there is no such area.
    package func removeArea(id: String) throws {
        try site.edit(as: label("Removed a no-alert area")) { try $0.setArea(id, to: nil) }
    }

    private func label(_ summary: String) -> Change.Label { Change.Label(.settings, summary, by: author) }
}
