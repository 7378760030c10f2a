import HereaboutsText
import HereaboutsWire

extension EditTransaction {
    /// Stores the alert config, if it has changed.
    package func save(_ config: AlertConfig) throws {
        guard try connection.site.config().json != config.json else { return }
        try connection.site.setConfig(config, version: revision())
    }

    /// Stores the site's settings, if they have changed, and brings the stories into line with them.
    ///
    /// - Returns: How many published stories became drafts, because their category is now sensitive.
    @discardableResult
    package func save(_ settings: SiteSettings) throws -> Int {
        let old = try connection.site.settings()
        guard old.json != settings.json else { return 0 }
        try connection.site.setSettings(settings, version: revision())
        cachedGate = nil
        for observer in observers { try observer.settingsDidChange(from: old, to: settings, in: self) }
        if old.address != settings.address, !settings.address.isEmpty { try pointUploadedImages(at: settings) }
        let hasNewCategories = !Set(settings.sensitiveCategories).isSubset(of: old.sensitiveCategories)
        return hasNewCategories ? try holdSensitiveStories() : 0
    }

    /// Puts every published story in a sensitive category through the gate again. Returns how many became drafts.
    package func holdSensitiveStories() throws -> Int {
        var heldCount = 0
        for id in try publishedStoryIDsInSensitiveCategories() {
            guard let story = try connection.stories.record(id: id)?.story else { continue }
            let result = try save(story, as: nil, by: .automatic)
            if result.objection != nil { heldCount += 1 }
        }
        return heldCount
    }

    package func publishedStoryIDsInSensitiveCategories() throws -> [String] {
        let sensitive = try gate.sensitiveCategories
        var ids: [String] = []
        try connection.stories.forEachPublishedWithCategories { story in
            if story.categories.contains(where: sensitive.matches) { ids.append(story.id) }
        }
        return ids
    }
}
