import Foundation
import HereaboutsGuess
import HereaboutsKit
import Observation

/// The model of the Nearby screen: the stories round the reader, or round a town while their location is unknown.
@MainActor @Observable
final class NearbyModel {
    private(set) var stories: [NearbyStory] = []
    /// Why the list is empty, or may be out of date.
    private(set) var errorMessage: String?
    private(set) var hasLoaded = false
    /// The town whose stories are shown. Nil when they are those round the reader's own location.
    private(set) var fallbackTown: StartingPoint?

    let townModel: TownModel
    private let app: AppModel
    /// Loads are numbered, so that a slow one cannot overwrite the result of a later one.
    private var latestLoadNumber = 0

    init(_ app: AppModel, townModel: TownModel? = nil) {
        self.app = app
        self.townModel = townModel ?? TownModel(app.brand)
    }

    /// Such as "Near you", "Stories near Camden", or "Stories in Canada?" for a guess at a country.
    var title: String {
        guard let fallbackTown else { return "Near you" }
        let preposition = fallbackTown.locality.city == nil ? "in" : "near"
        let questionMark = fallbackTown.isGuess ? "?" : ""
        return "Stories \(preposition) \(fallbackTown.locality.name)\(questionMark)"
    }

    func load() async {
        latestLoadNumber += 1
        let loadNumber = latestLoadNumber

        let mayUseLocation = await app.hereabouts.authorization(for: .location) == .granted
        let town = mayUseLocation ? nil : await townModel.startingPoint()
        await loadStories(near: town, loadNumber: loadNumber)
    }

    func openStory(withID id: NearbyStory.ID?) {
        guard let nearbyStory = stories.first(where: { $0.id == id }) else { return }
        app.openStory = nearbyStory.story
    }

    /// Nil while a town is shown, because a distance from its centre would be taken for one from the reader.
    func distance(to story: NearbyStory, locale: Locale = .current) -> String? {
        guard fallbackTown == nil else { return nil }
        return DistanceFormat(locale: locale).string(fromMeters: story.distanceMeters)
    }

    /// With no town, it loads the stories round the reader.
    private func loadStories(near town: StartingPoint?, loadNumber: Int) async {
        do {
            let found = try await app.hereabouts.nearbyStories(to: town?.locality.coordinate)
            guard loadNumber == latestLoadNumber else { return }
            stories = found
            errorMessage = nil
        } catch {
            let problem = error as? Problem
            if problem?.code == Problem.Code.noFix, let fallback = await townModel.startingPoint() {
                await loadStories(near: fallback, loadNumber: loadNumber)
                return
            }

            guard loadNumber == latestLoadNumber else { return }
            // Old stories are better than none, unless they are of somewhere else.
            if town != fallbackTown { stories = [] }
            errorMessage = Self.message(for: problem)
        }
        fallbackTown = town
        hasLoaded = true
    }

    /// A problem's own description is written for developers, so readers get these words.
    private static func message(for problem: Problem?) -> String {
        switch problem?.code {
        case Problem.Code.locationDenied, Problem.Code.locationNotAsked:
            "Allow location in Settings to see the stories near you."
        case Problem.Code.noFix: "Your phone could not find where it is."
        default: "Stories could not be loaded. Check your connection."
        }
    }
}
