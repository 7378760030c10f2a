import Foundation
import HereaboutsKit
import Observation

/// The model of the controls for a walk, in which stories are told even without location "Always". It also knows what
/// the other screens may say about alerts.
@MainActor @Observable
final class WalkModel {
    /// What a walk asks for, if it has not been asked before. It can do without Motion.
    private static let permissions: [Permission] = [.location, .notifications, .motion]

    /// Nil until ``load()`` has run.
    private(set) var reach: AlertReach?
    /// Whether to show "Start a walk". It is false if something that the reader refused would make the walk silent.
    private(set) var canStart = false
    /// Whether the controls stand above the nearby stories even between walks. A reader who has granted "Always" gets
    /// alerts without a walk, and finds the controls in Settings.
    private(set) var isOfferedFirst = false
    /// Whether the button is still at work, as it is while iOS shows a prompt.
    private(set) var isStarting = false

    private let app: AppModel
    private var didStartFail = false

    init(_ app: AppModel) {
        self.app = app
    }

    var isWalking: Bool { app.currentWalk != nil }

    /// The words beside the button. Where there is no button, they say why.
    var caption: String {
        if isWalking {
            return reach == .onWalks || reach == .anyTime
                ? "You are on a walk, so you can pocket your phone. It ends by itself when you ride or stop for long."
                : "You are on a walk. \(reach?.explanation ?? "")"
        }
        guard canStart else { return reach?.explanation ?? "" }
        if didStartFail { return "The walk could not start. Please try again." }
        return """
            If you allow location and notifications, a walk tells you about the stories that you pass. \
            Motion keeps it quiet while you ride. GPS stays on until it ends.
            """
    }

    /// Why the last walk ended. Nil during a walk, and before the first.
    var endingMessage: String? {
        switch app.lastWalkEnding {
        case nil: nil
        case .stopped: "You stopped your last walk."
        case .ride: "Your last walk ended when you began to ride."
        case .stillness: "Your last walk ended after a long time in one spot."
        case .timeLimit: "Your last walk reached its time limit."
        case .interrupted: "Your last walk ended when the app was closed, or could no longer use your location."
        }
    }

    /// Reads the permissions again. The reader may have changed them in iOS's Settings.
    func load() async {
        let hereabouts = app.hereabouts
        let reach = await AlertReach.current(in: hereabouts)
        canStart = await couldStart(given: reach)
        isOfferedFirst = await hereabouts.authorization(for: .backgroundLocation) != .granted
        self.reach = reach
    }

    /// Asks for what the walk needs, and starts it. It never asks for "Always".
    func start() async {
        guard !isStarting else { return }
        isStarting = true
        defer { isStarting = false }

        guard await requestPermissions() else { return }
        do {
            try await app.startWalk()
            didStartFail = false
        } catch {
            didStartFail = true
        }
    }

    /// Asks for what a walk or a tour needs, and returns whether one can start.
    func requestPermissions() async -> Bool {
        for permission in Self.permissions {
            await app.hereabouts.request(permission)
            await load()
            // After a refusal, the remaining prompts would be for nothing.
            guard canStart else { return false }
        }
        return true
    }

    func stop() {
        app.stopWalk()
    }

    private func couldStart(given reach: AlertReach) async -> Bool {
        switch reach {
        case .anyTime, .onWalks:
            return true
        case .needsPreciseLocation, .pausedByPublisher, .pausedForFieldTest, .turnedOff:
            return false
        case .needsLocation, .whileOpen:
            // A permission that has not been asked for may yet be granted.
            let location = await app.hereabouts.authorization(for: .location)
            let notifications = await app.hereabouts.authorization(for: .notifications)
            return [location, notifications].allSatisfy { $0 == .granted || $0 == .notAsked }
        }
    }
}
