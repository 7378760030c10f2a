import HereaboutsSite
import HereaboutsText
import HereaboutsTiles
import Synchronization

/// The newsroom's public web site: a map, a page for each story, and feeds.
///
/// Everything is made from listings, which only public stories have. An ``Edition`` holds what has been made since the
/// last edit, a ``Renderer`` writes each document, and ``StaticSite`` writes them all to a folder.
package final class PublicSite: Sendable {
    private let site: Site
    private let latest = Mutex<Edition?>(nil)
    private let streets = StreetListCache()

    package init(site: Site) {
        self.site = site
    }

    /// A document that has been made since the last edit. This never waits, and never reads the database.
    package func cachedDocument(_ resource: SiteResource, for visitor: Visitor) -> SiteDocument? {
        guard let edition = edition(of: site.tiles.snapshot) else { return nil }
        return edition.cachedDocument(resource, for: edition.audience(of: visitor))
    }

    package func document(_ resource: SiteResource, for visitor: Visitor) throws -> SiteDocument {
        let edition = currentEdition()
        let audience = edition.audience(of: visitor)
        if let cached = edition.cachedDocument(resource, for: audience) { return cached }

        let document = try Renderer(edition: edition, audience: audience).document(resource)
        // Anyone can invent any number of missing stories, which would push the real ones out.
        if document.absence == nil { edition.keep(document, as: resource, for: audience) }
        return document
    }

    /// Nil if the link is to nothing that can be embedded.
    package func oEmbed(_ request: OEmbedRequest, for visitor: Visitor) throws -> JSONValue? {
        let edition = currentEdition()
        return try Renderer(edition: edition, audience: edition.audience(of: visitor)).oEmbed(request)
    }

    func currentEdition() -> Edition {
        let snapshot = site.tiles.snapshot
        if let edition = edition(of: snapshot) { return edition }

        let lacksMapForNow = site.maps.isFetchingCopy
        // A map that cannot be opened must not keep anyone from the stories.
        let edition = Edition(site: site, snapshot: snapshot, map: try? site.maps.currentIfReady(), streets: streets)
        if lacksMapForNow { return edition }

        return latest.withLock { latest in
            // Another request may have made one meanwhile, and begun on its index.
            if let latest, latest.snapshot === snapshot { return latest }
            latest = edition
            return edition
        }
    }

    private func edition(of snapshot: TileSnapshot) -> Edition? {
        latest.withLock { $0?.snapshot === snapshot ? $0 : nil }
    }
}
