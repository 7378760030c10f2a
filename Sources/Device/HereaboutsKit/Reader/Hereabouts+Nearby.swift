import Foundation
import HereaboutsModel
import HereaboutsText

extension Hereabouts {
    /// The SDK's last fix (location reading) is reused for nearby stories if it is younger than this, to save taking
    /// another.
    private static let maxReusedFixAgeSeconds = 60.0

    /// The stories nearest to the phone or to a point, nearest first, including those that the user has muted or has
    /// already been alerted to.
    ///
    /// This works with approximate location, while the SDK is stopped, and offline from what was last downloaded. If
    /// the stories come from a server, the list is complete out to at least 5 km, and may lack stories beyond that. It
    /// never prompts for permission.
    ///
    /// - Parameters:
    ///   - point: Where to look. Nil means where the phone is.
    ///   - limit: The most stories to return.
    /// - Returns: One entry for each story that has started and has not ended. Deals are among them if the user has
    ///   asked for deals.
    /// - Throws: A ``Problem`` if there is no valid position, or if the stories could not be loaded and none are
    ///   cached.
    public func nearbyStories(to point: Coordinate? = nil, limit: Int = 50) async throws -> [NearbyStory] {
        let (library, center) = try await libraryForBrowsing(around: point)
        return library.nearbyStories(to: center, limit: limit, includesDeals: areDealsEnabled, at: platform.clock.now)
    }

    /// The stories round a point, or round the phone if that is nil, and the point that was used.
    func libraryForBrowsing(around point: Coordinate?) async throws -> (library: Library, center: Coordinate) {
        let center: Coordinate
        if let point {
            center = point
        } else {
            center = try await currentPosition()
        }
        guard center.isValid else { throw Problem.invalidPoint }

        // The session holds the source of stories. It is copied to a constant, since `erase()` could replace
        // `self.session` while the download is awaited.
        let session = session
        let library = await Self.freshLibrary(of: session, around: center, now: platform.clock.now)
        // A source that simply has no stories (`.noPlaces`) gives an empty list. One that failed gives an error. A
        // failed download is always the first of the problems.
        if library.stories.isEmpty, let problem = session.sourceProblems.first, problem != .noPlaces {
            throw problem
        }
        return (library, center)
    }

    /// A credit that the publisher's data asks for, such as OpenStreetMap's, or nil if it asks for none. Show it where
    /// your app credits others.
    public var attribution: String? { runtime.publisherConfig?.attribution }

    /// The stories round a point, refreshed first if they are downloaded. `sync` is nil if the app supplied them.
    private static func freshLibrary(of session: RuntimeSession, around point: Coordinate, now: Date) async -> Library {
        guard let sync = session.runtime.sync else { return session.runtime.library }
        return Library(await sync.freshStories(around: point, now: now))
    }

    private func currentPosition() async throws(Problem) -> Coordinate {
        // `.denied` also covers a permission that has not been asked for yet.
        guard platform.location.locationAccess != .denied else {
            let hasNotAsked = await authorization(for: .location) == .notAsked
            throw hasNotAsked ? .notAsked(.location) : .denied(.location)
        }
        // The age is negative if the phone's clock has been set back since the fix.
        if let lastFix, abs(platform.clock.now.since(lastFix.time)) < Self.maxReusedFixAgeSeconds {
            return lastFix.coordinate
        }
        guard let fix = await platform.locate(), fix.isValid else { throw .noFix }
        return fix.coordinate
    }
}

extension PlaceSync {
    /// Refreshes the stories round any point, and waits for them.
    @MainActor
    func freshStories(around point: Coordinate, now: Date) async -> [Story] {
        await withCheckedContinuation { continuation in
            freshStories(around: point, now: now) { continuation.resume(returning: $0) }
        }
    }
}

extension Library {
    fileprivate func nearbyStories(to point: Coordinate, limit: Int, includesDeals: Bool, at now: Date) -> [NearbyStory]
    {
        var found: [NearbyStory] = []
        var seenStoryIDs: Set<String> = []
        for match in catalog.nearest(to: point) {
            guard found.count < limit else { break }
            // Places come nearest first, so a story's first place is the one to show.
            let key = catalog.key(of: match.item)
            guard seenStoryIDs.insert(key.story).inserted else { continue }
            // No alert is shown. `alert(for:)` is used only to get the story as it is worded for this place.
            guard let story = alert(for: key)?.story, story.isListed(includingDeals: includesDeals, at: now) else {
                continue
            }
            let area = catalog.area(of: match.item)
            let isCircle = area.polygons.isEmpty
            // `edgeDistance` is negative inside a polygon, where the app is given 0.
            let meters = isCircle ? area.bounds.center.distance(to: point) : max(match.edgeDistance, 0)
            found.append(NearbyStory(story: story, coordinate: area.bounds.center, distanceMeters: meters))
        }
        // The search gave the places in order of distance to their edges. For a circle, the app is given the distance
        // to its middle instead, so the list is sorted again.
        return found.sorted { $0.distanceMeters < $1.distanceMeters }
    }
}

extension Story {
    /// Whether the story belongs in a list of nearby stories. A `Story` can be an ordinary story, a deal or a
    /// retailer's shop, and a shop is never listed.
    func isListed(includingDeals: Bool, at now: Date) -> Bool {
        let isWantedKind = isDeal ? includingDeals : kind == .story
        let start = schedule.start ?? now
        let end = schedule.end ?? .distantFuture
        return isWantedKind && start <= now && now < end
    }
}
