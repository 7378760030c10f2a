import Foundation
import HereaboutsModel
import HereaboutsText

/// A story with the nearest of its places.
public struct NearbyStory: Hashable, Identifiable, Sendable {
    /// The story, with that place alone, and the place's own title, blurb and image.
    public let story: Story
    /// The middle of the place.
    public let coordinate: Coordinate
    /// Metres to the middle of a circle, or to the edge of a polygon.
    public let distanceMeters: Double

    /// Creates one, as for a preview.
    public init(story: Story, coordinate: Coordinate, distanceMeters: Double) {
        (self.story, self.coordinate, self.distanceMeters) = (story, coordinate, distanceMeters)
    }

    /// The story's id.
    public var id: String { story.id }
}

extension Hereabouts {
    /// The stories nearest to the phone or to a point, nearest first, whether or not they have been told or muted.
    ///
    /// It works with approximate location, while stopped, and offline from what was last downloaded. A server's
    /// stories reach at least 5 km. It never prompts for permission.
    ///
    /// - Parameters:
    ///   - point: Where to look. Nil means where the phone is.
    ///   - limit: The most stories to return.
    /// - Returns: One entry for each story that has started and has not ended. Deals are among them if the reader wants those.
    /// - Throws: A ``Problem`` if there is no position, or the source failed and nothing is held.
    public func nearbyStories(to point: Coordinate? = nil, limit: Int = 50) async throws -> [NearbyStory] {
        let center = if let point { point } else { try await position() }
        guard center.isValid else { throw Problem.invalidPoint }
        let (session, now) = (session, platform.clock.now)
        var library = session.runtime.library
        if let sync = session.sync {
            library = Library(
                await withCheckedContinuation { done in
                    sync.browse(round: center, now: now) { done.resume(returning: $0) }
                })
        }
        if library.stories.isEmpty, let problem = session.problems.first, problem != .noPlaces { throw problem }
        return library.nearby(center, limit: limit, withDeals: takesDeals, at: now)
    }

    /// A credit that the publisher's data asks for, such as OpenStreetMap's. Show it where your app credits others.
    public var attribution: String? { session.runtime.publisherConfig?.attribution }

    private func position() async throws(Problem) -> Coordinate {
        guard platform.location.locationAccess != .denied else {
            throw await authorization(for: .location) == .notAsked ? .notAsked(.location) : .denied(.location)
        }
        let last = session.runtime.engine?.state.lastFix
        if let last, abs(platform.clock.now.since(last.time)) < 60 { return last.coordinate }
        guard let fix = await platform.locate(), fix.isValid else { throw .noFix }
        return fix.coordinate
    }
}

extension Library {
    fileprivate func nearby(_ point: Coordinate, limit: Int, withDeals: Bool, at now: Date) -> [NearbyStory] {
        var (found, seen) = ([NearbyStory](), Set<String>())
        for match in catalog.nearest(to: point) {
            guard found.count < limit else { break }
            let (key, area) = (catalog.key(of: match.item), catalog.area(of: match.item))
            guard seen.insert(key.story).inserted, let story = alert(for: key)?.story,
                story.kind == .story || withDeals && story.isDeal,
                story.schedule.start ?? now <= now, now < story.schedule.end ?? .distantFuture
            else { continue }
            let meters = area.polygons.isEmpty ? area.bounds.center.distance(to: point) : max(match.edgeDistance, 0)
            found.append(NearbyStory(story: story, coordinate: area.bounds.center, distanceMeters: meters))
        }
        return found.sorted { $0.distanceMeters < $1.distanceMeters }
    }
}
