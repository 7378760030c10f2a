import Foundation
import HereaboutsCartography
import HereaboutsGeo
import HereaboutsModel
import HereaboutsSite
import HereaboutsStories
import HereaboutsText

/// Writes the public site to a folder, for a plain file host.
package struct StaticSite {
    /// What was written, and what was not.
    package struct Report {
        package var storyCount = 0
        /// The photos that are on other hosts, and were not fetched or could not be.
        package var missingPhotoCount = 0
        /// The stories whose ids are too long for the name of a folder.
        package var storiesWithoutPages: [String] = []
        /// The files that were not written, since someone else's have their names.
        package var clashingPaths: [String] = []
        /// Whether the site has a public address, without which there is no feed, sitemap or preview of a link.
        package var hasAddress = false
    }

    private static let longestFolderNameBytes = 255
    /// The base map is written at each zoom in turn, until the next would make more tiles than this in all.
    private static let mostMapTiles = 3000
    private static let closestMapZoom = 17
    /// The base map reaches this far beyond the stories.
    private static let mapMarginMeters = 1500.0

    private let edition: Edition
    private let photos: PhotoLibrary
    private let fetchesPhotos: Bool
    private var folder: OwnedFolder
    private var fileHost = Renderer.FileHost()
    private var report = Report()

    /// - Parameters:
    ///   - fetchesPhotos: Whether to download the photos that are on other hosts.
    ///   - sharesFolder: Whether the folder may have someone else's files. It could be the root of the paper's own site,
    ///     whose front page an index.html would hide.
    /// - Returns: Nil, with nothing written, if it has such files and may not.
    package static func write(_ site: Site, to path: String, fetchesPhotos: Bool = false, sharesFolder: Bool = false)
        throws -> Report?
    {
        var writer = StaticSite(site, path: path, fetchesPhotos: fetchesPhotos)
        guard sharesFolder || writer.folder.isOurs else { return nil }
        do {
            try writer.writeEverything()
        } catch let error as CocoaError {
            throw InputError(file: path, "it cannot be written: \(error.localizedDescription)")
        }
        return writer.report
    }

    private init(_ site: Site, path: String, fetchesPhotos: Bool) {
        edition = PublicSite(site: site).currentEdition()
        photos = PhotoLibrary(site: site)
        folder = OwnedFolder(path: path)
        self.fetchesPhotos = fetchesPhotos
    }

    /// What pages refer to is written before them, so that a visitor meets no broken link meanwhile.
    private mutating func writeEverything() throws {
        var stories = try edition.publicStories()
        let firstTooLong = stories.partition { StoryPath.segment(of: $0.id).utf8.count > Self.longestFolderNameBytes }
        report.storiesWithoutPages = stories[firstTooLong...].map(\.id).sorted()
        stories.removeSubrange(firstTooLong...)
        report.storyCount = stories.count

        for (path, asset) in WebAsset.ofPublicSite { try folder.write(asset.file.bytes, to: path) }
        for story in stories { try writeMedia(of: story) }
        try writeBaseMap(round: stories)

        let renderer = Renderer(edition: edition, audience: edition.audience(of: nil), fileHost: fileHost)
        report.hasAddress = renderer.audience.siteAddress != nil
        for story in stories {
            let segment = StoryPath.segment(of: story.id)
            try write(renderer.page(of: story), as: .story(segment: segment))
            try write(renderer.data(of: story), as: .storyData(segment: segment))
        }
        for resource in SiteResource.withFixedPaths + [.feed(topic: nil, box: nil), .home(topic: nil)] {
            try write(renderer.document(resource), as: resource)
        }
        try folder.finish()
        report.clashingPaths = folder.clashingPaths.sorted()
    }

    private mutating func write(_ document: SiteDocument, as resource: SiteResource) throws {
        if document.absence == nil { try folder.write(document.file.bytes, to: Self.fileName(of: resource)) }
    }

    /// A page is the index of a folder, so that a file host serves it as HTML at the address that the server gives it.
    private static func fileName(of resource: SiteResource) -> String {
        switch resource {
        case .home: "index.html"
        case .reader, .walk, .story: resource.path + "/index.html"
        default: resource.path
        }
    }

    // MARK: Photos, recordings and the base map

    private mutating func writeMedia(of story: Story) throws {
        for wanted in PhotoLibrary.photos(of: story) {
            let path = Photo.path(of: wanted.image, ofStory: story.id, size: wanted.size)
            if try writePhoto(wanted, to: path) {
                fileHost.images.insert(wanted.image)
            } else if wanted.size == .large {
                report.missingPhotoCount += 1
            }
        }
        for address in story.places.compactMap(\.audio) {
            guard let name = UploadedAudio.name(in: address), let path = Renderer.audioPath(of: address),
                !folder.keep(path),
                let audio = try? edition.site.database.read({ try $0.audio.audio(named: name) })
            else { continue }
            try folder.write(audio.bytes, to: path)
        }
    }

    /// Returns false if the photo is not to be had.
    private mutating func writePhoto(_ wanted: PhotoLibrary.Wanted, to path: String) throws -> Bool {
        // An upload never changes, but another host may replace or delete a photo.
        let isUpload = try photos.upload(at: wanted.image) != nil
        if isUpload, folder.keep(path) { return true }

        guard isUpload || fetchesPhotos, let photo = try photos.load(wanted) else { return false }
        try folder.write(photo.file.bytes, to: path)
        return true
    }

    private mutating func writeBaseMap(round stories: [Story]) throws {
        guard edition.settings.drawsLocalMap, let baseMap = try edition.map?.baseMap() else { return }
        let summary = baseMap.map.summary
        let mapBox = CoordinateBounds(
            west: summary.southWest.longitude, south: summary.southWest.latitude, east: summary.northEast.longitude,
            north: summary.northEast.latitude)
        let circles = stories.flatMap(Self.groundShown).filter { mapBox.contains($0.center) }
        guard let box = CoordinateBounds(round: circles) else { return }

        var tileCount = 0
        for zoom in 0...Self.closestMapZoom {
            let tiles = Self.mapTiles(in: box, zoom: zoom).filter(baseMap.covers)
            tileCount += tiles.count
            guard tileCount <= Self.mostMapTiles else { return }

            for tile in tiles {
                let path = "v1/base-map/\(BaseMap.edition(of: summary))/\(zoom)/\(tile.column)/\(tile.row).png"
                if !folder.keep(path) { try folder.write(baseMap.png(of: tile, density: .single), to: path) }
            }
            fileHost.closestBaseMapZoom = zoom
        }
    }

    /// A tour saves the streets of a square round all of its stops, which reaches further the longer the tour is.
    private static func groundShown(for story: Story) -> [GeoCircle] {
        let centers = story.places.map(\.area.bounds.center)
        let spanMeters = story.isTour ? centers.map { $0.distance(to: centers[0]) }.max() ?? 0 : 0
        return centers.map { GeoCircle(center: $0, radiusMeters: mapMarginMeters + spanMeters) }
    }

    private static func mapTiles(in box: CoordinateBounds, zoom: Int) -> [MapTile] {
        guard let first = MapTile(containing: Coordinate(latitude: box.north, longitude: box.west), zoom: zoom),
            let last = MapTile(containing: Coordinate(latitude: box.south, longitude: box.east), zoom: zoom)
        else { return [] }
        return stride(from: first.row, through: last.row, by: 1).flatMap { row in
            stride(from: first.column, through: last.column, by: 1).compactMap {
                MapTile(zoom: zoom, column: $0, row: row)
            }
        }
    }
}
