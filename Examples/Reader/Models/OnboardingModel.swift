import HereaboutsKit
import Observation

/// Explains each permission, and then asks for it. A refusal skips what depends on it, and never blocks the way in.
@MainActor @Observable
final class OnboardingModel {
    struct Page: Equatable {
        let symbol: String
        let title: String
        let text: String
        var permission: Permission?
    }

    /// Nil once there is nothing left to ask.
    private(set) var page: Page?
    private(set) var isAsking = false
    private let hereabouts: Hereabouts
    private var remaining = Permission.allCases

    init(_ app: AppModel) {
        hereabouts = app.hereabouts
        page = Page(symbol: "newspaper", title: app.brand.name, text: app.brand.tagline)
    }

    /// The page's one button. App Review wants the choice left to iOS's own prompt.
    func proceed() async {
        guard !isAsking else { return }
        isAsking = true
        defer { isAsking = false }
        if let permission = page?.permission { await hereabouts.request(permission) }
        while !remaining.isEmpty {
            let permission = remaining.removeFirst()
            let hasLocation = await hereabouts.authorization(for: .location) == .granted
            if await hereabouts.authorization(for: permission) == .notAsked, hasLocation || permission == .location {
                page = Self.page(for: permission)
                return
            }
        }
        page = nil
    }

    static func page(for permission: Permission) -> Page {
        switch permission {
        case .location:
            Page(
                symbol: "location", title: "Stories near you",
                text:
                    "Your phone compares its location with our stories by itself. We see only which part of the map it downloads, about 7 km across.",
                permission: permission)
        case .notifications:
            Page(
                symbol: "bell", title: "A nudge at the right spot",
                text:
                    "We tell you when you reach a story's place: a few a day at most, each only once, and not at night.",
                permission: permission)
        case .motion:
            Page(
                symbol: "figure.walk", title: "Not while you drive",
                text:
                    "Motion lets your phone tell walking from riding, so that alerts wait until you are on foot. It stays on your phone.",
                permission: permission)
        case .backgroundLocation:
            Page(
                symbol: "map", title: "With your phone in your pocket",
                text: "To be told while the app is closed, choose Always. GPS runs only for a few seconds at a time.",
                permission: permission)
        }
    }
}
