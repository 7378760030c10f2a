import Foundation
import HereaboutsModel

extension Hereabouts {
    /// Posts a story's alert as if the reader had reached its place, whatever the policy says, and records nothing.
    ///
    /// - Parameters:
    ///   - story: What to tell. Nil gives a sample.
    ///   - delay: Time in which to lock the phone or leave the app.
    /// - Throws: A ``Problem`` if notifications are not allowed.
    public func postTestAlert(_ story: Story? = nil, after delay: Duration = .seconds(5)) async throws {
        let authorization = await authorization(for: .notifications)
        guard authorization == .granted else {
            throw authorization == .notAsked ? Problem.notAsked(.notifications) : .denied(.notifications)
        }
        let story = story.map { story in story.places.first.map(story.told) ?? story } ?? .sample
        platform.notifier.post(story, isSilent: false, afterSeconds: min(max(delay.seconds, 0), 86_400)) {}
    }

    /// Makes every story new again, lifts today's cap and gap, and has the next check download afresh.
    ///
    /// Call it after ``start()``. Preferences and saved stories stay.
    public func resetHistory() {
        change { ($0.history, $0.decisions) = ([], []) }
        session.sync?.expire(checkedBefore: .distantFuture)
        receive(.historyReset)
    }

    /// Whether every event is written to ``recording``, across launches. Turning it off deletes the file.
    ///
    /// - Warning: A recording shows exactly where the reader went.
    public var isRecording: Bool {
        get { notebook.contents.isRecording }
        set {
            guard newValue != isRecording else { return }
            recorder.delete()
            change { $0.isRecording = newValue }
        }
    }

    /// The file that `hereabouts replay` reads, or nil if nothing has been recorded.
    public var recording: URL? { FileManager.default.fileExists(atPath: recorder.file.path) ? recorder.file : nil }

    /// What the SDK is doing, at once and then at each change. Core Motion runs for as long as this is read.
    public var diagnostics: AsyncStream<Diagnostics> {
        let (stream, continuation) = AsyncStream<Diagnostics>.makeStream(bufferingPolicy: .bufferingNewest(1))
        let (changes, activities) = (changes, platform.activities())
        var latest: MotionActivity?
        let send = { @MainActor [weak self] (activity: MotionActivity?) in
            latest = activity ?? latest
            if let self { continuation.yield(diagnostics(during: latest)) }
        }
        send(nil)
        let tasks = [
            Task { for await activity in activities { send(activity) } },
            Task {
                for await _ in changes { send(nil) }
                continuation.finish()
            },
        ]
        continuation.onTermination = { _ in for task in tasks { task.cancel() } }
        return stream
    }

    private func diagnostics(during activity: MotionActivity?) -> Diagnostics {
        let state = session.runtime.engine?.state
        return Diagnostics(
            activity: activity,
            travel: state?.travel.rawValue, lastFixTime: state?.lastFix?.time,
            regions: state?.regions.map {
                Diagnostics.WatchedRegion(id: $0.id, role: $0.role.rawValue, circle: $0.circle)
            } ?? [],
            decisions: recentDecisions)
    }
}

extension Story {
    fileprivate static let sample = Story(
        id: "hereabouts-test", title: "A test place", blurb: "This is how a story will arrive. Tap to open it.",
        link: URL(string: "https://example.org/"), categories: ["test"], places: [])
}
