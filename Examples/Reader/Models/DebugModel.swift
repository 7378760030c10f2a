import Foundation
import HereaboutsKit
import Observation

/// Live activity, watched regions and decisions, and the tools for testing at a desk.
@MainActor @Observable
final class DebugModel {
    private(set) var diagnostics: Diagnostics?
    private(set) var problems: [Problem] = []
    private(set) var recording: URL?
    private(set) var notice: String?
    var isRecording: Bool {
        didSet { (hereabouts.isRecording, recording) = (isRecording, nil) }
    }

    private let hereabouts: Hereabouts
    private let nearby: NearbyModel

    init(_ app: AppModel, nearby: NearbyModel) {
        (hereabouts, self.nearby) = (app.hereabouts, nearby)
        isRecording = app.hereabouts.isRecording
    }

    /// Core Motion runs until this is cancelled, so it belongs to the screen's own task.
    func follow() async {
        for await latest in hereabouts.diagnostics {
            (diagnostics, recording) = (latest, hereabouts.recording)
            if isRecording != hereabouts.isRecording { isRecording = hereabouts.isRecording }
            problems = await hereabouts.checkStatus()
        }
    }

    func postTestAlert() async {
        do {
            try await hereabouts.postTestAlert(nearby.stories.first?.story)
            notice = "It comes in five seconds. Lock the phone to see it as a reader would."
        } catch {
            notice = "\(error)"
        }
    }

    func resetHistory() {
        hereabouts.resetHistory()
        notice = "Every story is new again."
    }
}
