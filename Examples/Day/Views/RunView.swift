import HereaboutsMotion
import SwiftUI

/// The Run tab: the target pace, and the workout's events as they happen.
struct RunView: View {
    @Bindable var model: DayModel

    var body: some View {
        List {
            Stepper(
                "Target: \(minutesAndSeconds(model.targetSecondsPerKilometer)) a km",
                value: $model.targetSecondsPerKilometer, in: 180...600, step: 10
            )
            .disabled(model.isWorkoutInProgress)
            if model.workoutEvents.isEmpty { Text("Set off. There is no button to press.") }
            ForEach(model.workoutEvents, id: \.self) { Text(text(for: $0.kind)) }
        }
    }

    private func text(for kind: Workout.Event.Kind) -> String {
        switch kind {
        case .phase(.warmUp): return "Warm-up"
        case .phase(.run): return "Run"
        case .phase(.coolDown): return "Cool-down"
        case .phase(.finish): return "Finish"
        case .pace(let secondsPerMeter, let standing): return paceText(secondsPerMeter, standing: standing)
        case .split(let number, let seconds): return "Kilometre \(number) in \(minutesAndSeconds(seconds))"
        case .summary(let summary): return summaryText(summary)
        }
    }

    private func paceText(_ secondsPerMeter: Double, standing: Workout.Standing?) -> String {
        let pace = "\(minutesAndSeconds(secondsPerMeter * 1000)) a km"
        switch standing {
        case .ahead: return pace + ", ahead"
        case .behind: return pace + ", behind"
        case .onPace, nil: return pace
        }
    }

    private func summaryText(_ summary: Workout.Summary) -> String {
        let result = "\(Int(summary.distanceMeters)) m in \(minutesAndSeconds(summary.seconds))"
        guard let comparison = summary.compared(with: model.pastRuns) else { return result }
        return result + ", \(Int(100 * comparison.distanceRatio))% of the week's mean"
    }

    private func minutesAndSeconds(_ seconds: Double) -> String {
        Duration.seconds(seconds).formatted(.time(pattern: .minuteSecond))
    }
}
