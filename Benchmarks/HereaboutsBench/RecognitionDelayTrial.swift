import Foundation
import HereaboutsModel
import HereaboutsMotion
import HereaboutsText

/// Measures how long the motion tracker takes to notice a change of activity, for ``MotionBench``.
///
/// Each recording has only one activity. So the trial joins pieces of two recordings of one person, and times from the
/// join.
struct RecognitionDelayTrial {
    /// Only a recording that is longer than this has room for a piece.
    private static let shortestRecordingSeconds = 45.0
    /// A piece starts this far into its recording.
    private static let skippedSeconds = 10.0
    /// The least length of the piece before the join.
    private static let firstPieceSeconds = 20.0
    /// Each trial moves the join a little later, so that it falls at a different moment of the stride.
    private static let joinShiftSeconds = 0.25
    /// After this many trials, the join goes back to the start.
    private static let joinPositionCount = 10
    /// The length of the piece after the join. It is also the delay that is counted if the change is never noticed.
    private static let secondPieceSeconds = 30.0

    let recordings: [LabelledRecording]
    let models: HeldOutModels

    /// One delay in seconds for each recording of the new activity whose person also has one of the old.
    ///
    /// If there is no such pair, the result is one infinite delay, which meets no target.
    func delays(from oldActivity: String, to newActivity: String) -> [Double] {
        let longRecordings = recordings.filter { $0.durationSeconds > Self.shortestRecordingSeconds }
        let oldRecordings = longRecordings.filter { $0.activity == oldActivity }
        let newRecordings = longRecordings.filter { $0.activity == newActivity }

        var delays: [Double] = []
        for (index, second) in newRecordings.enumerated() {
            guard let first = oldRecordings.first(where: { $0.person == second.person }) else { continue }
            let shiftSeconds = Double(index % Self.joinPositionCount) * Self.joinShiftSeconds
            delays.append(delay(joining: first, to: second, atSeconds: Self.firstPieceSeconds + shiftSeconds))
        }
        return delays.isEmpty ? [.infinity] : delays
    }

    private func delay(joining first: LabelledRecording, to second: LabelledRecording, atSeconds joinSeconds: Double)
        -> Double
    {
        let before = Self.piece(of: first, lasting: joinSeconds, movedTo: 0)
        let after = Self.piece(of: second, lasting: Self.secondPieceSeconds, movedTo: joinSeconds)

        var tracker = MotionTracker(classifier: models.classifier(withoutPerson: second.person))
        for sample in before + after {
            var reportsNewActivity = false
            tracker.add(sample) { output in
                if case .live(let activity) = output, activity.name == second.activity {
                    reportsNewActivity = true
                }
            }
            let secondsAfterJoin = sample.time.timeIntervalSince1970 - joinSeconds
            if reportsNewActivity, secondsAfterJoin > 0 {
                return secondsAfterJoin
            }
        }
        return Self.secondPieceSeconds
    }

    /// Some seconds of a recording, with their times shifted to begin at `startSeconds` since 1970.
    private static func piece(of recording: LabelledRecording, lasting seconds: Double, movedTo startSeconds: Double)
        -> [AccelerometerSample]
    {
        recording.samples.compactMap { sample in
            let secondsIntoPiece = recording.elapsedSeconds(at: sample.time) - skippedSeconds
            guard (0..<seconds).contains(secondsIntoPiece) else { return nil }
            var moved = sample
            moved.time = Date(timeIntervalSince1970: startSeconds + secondsIntoPiece)
            return moved
        }
    }
}
