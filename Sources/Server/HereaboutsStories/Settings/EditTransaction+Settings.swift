import HereaboutsText
import HereaboutsWire

extension EditTransaction {
    /// Stores the alert config, if it has changed. Its version becomes the revision of this change.
    package func save(_ config: AlertConfig) throws {
        guard try connection.site.alertConfig().json != config.json else { return }
        try connection.site.setConfig(config, version: takeRevision())
    }

    /// Stores the site's settings, if they have changed, and brings the stories into line with them.
    ///
    /// - Returns: How many published stories became drafts, because their category is now sensitive. A *sensitive
    ///   category*, such as crime, is one in which only a person may publish a story, one story at a time.
    @discardableResult
    package func save(_ settings: SiteSettings) throws -> Int {
        let old = try connection.site.settings()
        guard old.json != settings.json else { return 0 }
        try connection.site.setSettings(settings, version: takeRevision())
        // The gate, which checks every write, has a copy of the sensitive categories, so it must be made again.
        cachedGate = nil
        // Other parts of the server may have to react, as by looking up unplaced addresses with a new geocoder.
        for observer in observers { try observer.settingsDidChange(from: old, to: settings, in: self) }
        // Every link to an upload starts with the site's public URL, so the links in stories are rewritten when
        // it changes. If it has been cleared, they are left as they are.
        if old.publicURL != settings.publicURL, !settings.publicURL.isEmpty {
            try rewriteUploadURLs(at: settings)
        }
        let hasNewCategories = !Set(settings.sensitiveCategories).isSubset(of: old.sensitiveCategories)
        return hasNewCategories ? try holdSensitiveStories() : 0
    }

    /// Lets other parts of the server react to a new local map, as by looking up unplaced addresses again.
    package func notifyObserversOfNewMap() throws {
        for observer in observers { try observer.mapDidChange(in: self) }
    }

    /// Saves every published story in a sensitive category again, unchanged. The checks on every write then *hold* it,
    /// which means that they make it a draft, unless a person has approved it in that category. Returns how many became
    /// drafts.
    package func holdSensitiveStories() throws -> Int {
        var heldCount = 0
        for id in try publishedStoryIDsInSensitiveCategories() {
            guard let story = try connection.stories.record(id: id)?.story else { continue }
            // A nil status asks to keep the one that the story has.
            let result = try save(story, as: nil, by: .automatic)
            if result.reasonNotPublished != nil { heldCount += 1 }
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
