import Foundation
import HereaboutsKit
import Observation

/// What every screen shares: the SDK, the story on show, and observable copies of what the SDK stores.
@MainActor @Observable
final class AppModel {
    let brand: Brand
    let hereabouts: Hereabouts

    /// The story that is shown in a sheet, over whichever screen is up.
    var openStory: Story?
    /// A story whose place was reached while the app was in front. A banner shows it until the reader acts on it.
    private(set) var arrival: Story?

    private(set) var savedStories: [Story] = []
    private(set) var history: [PastAlert] = []
    private(set) var preferences = Preferences()
    private(set) var wantsSystemTriggers = false
    private(set) var currentWalk: OngoingWalk?
    private(set) var lastWalkEnding: WalkEnding?
    private(set) var currentTour: TourProgress?

    /// Starts the SDK.
    ///
    /// Make this model at launch, and not in a view. When iOS launches the app for a place, it shows no view.
    init(brand: Brand, hereabouts: Hereabouts) {
        self.brand = brand
        self.hereabouts = hereabouts

        hereabouts.onOpen = { [weak self] story in self?.openStory = story }
        hereabouts.onForegroundAlert = { [weak self] story in self?.arrival = story }
        hereabouts.start()
        copyFromSDK()
    }

    /// Keeps the saved stories, history, preferences, walk and tour current, until its task is cancelled.
    func observeChanges() async {
        // Subscribing before the first copy means that no change falls between the two.
        let changes = hereabouts.changes
        copyFromSDK()
        for await _ in changes {
            copyFromSDK()
        }
    }

    /// The story's image, if the app may show it.
    ///
    /// Fetching an image tells its host that the reader is at the story's place. So a remote image is shown only if
    /// `alertImages` is on in `brand.yml`.
    func image(of story: Story) -> URL? {
        guard let image = story.image else { return nil }
        let isAllowed = image.isFileURL || hereabouts.configuration.fetchesImages
        return isAllowed ? image : nil
    }

    func isSaved(_ story: Story) -> Bool {
        savedStories.contains { $0.id == story.id }
    }

    func toggleSaved(_ story: Story) {
        if isSaved(story) {
            hereabouts.unsave(story)
        } else {
            hereabouts.save(story)
        }
        copyFromSDK()
    }

    func openArrival() {
        openStory = arrival
        arrival = nil
    }

    func dismissArrival() {
        arrival = nil
    }

    func changePreferences(_ change: (inout Preferences) -> Void) {
        change(&hereabouts.preferences)
        copyFromSDK()
    }

    func setWantsSystemTriggers(_ isWanted: Bool) {
        hereabouts.wantsSystemTriggers = isWanted
        copyFromSDK()
    }

    func startWalk() async throws {
        try await hereabouts.startWalk()
        copyFromSDK()
    }

    func stopWalk() {
        hereabouts.stopWalk()
        copyFromSDK()
    }

    func startTour(_ tour: Story) async throws {
        try await hereabouts.startTour(tour)
        copyFromSDK()
    }

    func skipStop(_ stop: Place) {
        hereabouts.skipStop(stop)
        copyFromSDK()
    }

    func endTour() {
        hereabouts.endTour()
        copyFromSDK()
    }

    /// Erases all that the SDK has stored, and starts it again. Alerts stay on or off as they were.
    func erase() throws {
        defer {
            openStory = nil
            arrival = nil
            hereabouts.start()
            copyFromSDK()
        }
        try hereabouts.erase()
    }

    private func copyFromSDK() {
        // Each is compared first, because assigning an equal value would still redraw its views.
        if savedStories != hereabouts.savedStories { savedStories = hereabouts.savedStories }
        if history != hereabouts.history { history = hereabouts.history }
        if preferences != hereabouts.preferences { preferences = hereabouts.preferences }
        if currentWalk != hereabouts.currentWalk { currentWalk = hereabouts.currentWalk }
        if currentTour != hereabouts.currentTour { currentTour = hereabouts.currentTour }
        if lastWalkEnding != hereabouts.lastWalkEnding { lastWalkEnding = hereabouts.lastWalkEnding }
        if wantsSystemTriggers != hereabouts.wantsSystemTriggers {
            wantsSystemTriggers = hereabouts.wantsSystemTriggers
        }
    }
}
