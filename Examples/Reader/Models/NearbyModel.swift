import Foundation
import HereaboutsGuess
import HereaboutsKit
import Observation

/// The stories on the map and in the list.
@MainActor @Observable
final class NearbyModel {
    private(set) var stories: [NearbyStory] = []
    /// Why the list is empty, or may be out of date.
    private(set) var failure: String?
    private(set) var hasLoaded = false
    /// Set while the stories are those of a town, for want of the reader's own location.
    private(set) var standInTown: StartingPoint?
    let town: TownModel
    private let app: AppModel
    private var latestLoad = 0

    init(_ app: AppModel, town: TownModel? = nil) {
        (self.app, self.town) = (app, town ?? TownModel(app.brand))
    }

    var title: String {
        standInTown.map {
            "Stories \($0.locality.city == nil ? "in" : "near") \($0.locality.name)\($0.isGuess ? "?" : "")"
        } ?? "Near you"
    }

    func load() async {
        latestLoad += 1
        let load = latestLoad
        let isLocated = await app.hereabouts.authorization(for: .location) == .granted
        await show(isLocated ? nil : await town.startingPoint(), load)
    }

    private func show(_ town: StartingPoint?, _ load: Int) async {
        do {
            let found = try await app.hereabouts.nearbyStories(to: town?.locality.coordinate)
            guard load == latestLoad else { return }
            (stories, standInTown, failure, hasLoaded) = (found, town, nil, true)
        } catch {
            if (error as? Problem)?.code == "no_fix", let other = await self.town.startingPoint() {
                return await show(other, load)
            }
            guard load == latestLoad else { return }
            if town != standInTown { stories = [] }
            (standInTown, failure, hasLoaded) = (town, Self.words(for: error as? Problem), true)
        }
    }

    func open(_ id: NearbyStory.ID?) {
        if let found = stories.first(where: { $0.id == id }) { app.openStory = found.story }
    }

    /// A distance from a town's middle would be taken for one from the reader.
    func distance(to story: NearbyStory, locale: Locale = .current) -> String? {
        guard standInTown == nil else { return nil }
        guard story.distanceMeters >= 25 else { return "Here" }
        let isImperial = locale.measurementSystem != .metric
        let (small, large) =
            isImperial
            ? (story.distanceMeters / 0.3048, story.distanceMeters / 1609.344)
            : (story.distanceMeters, story.distanceMeters / 1000)
        if small < 995 { return "\(Int((small / 10).rounded()) * 10) \(isImperial ? "ft" : "m")" }
        let number = large.formatted(.number.precision(.fractionLength(large < 10 ? 1 : 0)).locale(locale))
        return "\(number) \(isImperial ? "mi" : "km")"
    }

    /// The SDK's own words are for developers.
    private static func words(for problem: Problem?) -> String {
        switch problem?.code {
        case "location_denied", "location_not_asked": "Allow location in Settings to see the stories near you."
        case "no_fix": "Your phone could not find where it is."
        default: "Stories could not be loaded. Check your connection."
        }
    }
}
