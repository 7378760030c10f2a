import HereaboutsMotion
import SwiftUI

struct RunView: View {
    @Bindable var model: DayModel

    var body: some View {
        List {
            Stepper("Target: \(clock(model.targetSeconds)) a km", value: $model.targetSeconds, in: 180...600, step: 10)
                .disabled(model.isRunning)
            if model.run.isEmpty { Text("Set off. There is no button to press.") }
            ForEach(model.run, id: \.self) { Text(words(for: $0.kind)) }
        }
    }

    private func clock(_ seconds: Double) -> String {
        Duration.seconds(seconds).formatted(.time(pattern: .minuteSecond))
    }

    private func words(for kind: Workout.Event.Kind) -> String {
        switch kind {
        case .phase(let phase): return [.warmUp: "Warm-up", .run: "Run", .coolDown: "Cool-down"][phase] ?? "Finish"
        case .pace(let pace, let standing):
            return "\(clock(pace * 1000)) a km"
                + (standing == .ahead ? ", ahead" : standing == .behind ? ", behind" : "")
        case .split(let number, let seconds): return "Kilometre \(number) in \(clock(seconds))"
        case .summary(let summary):
            let week = summary.compared(with: model.pastRuns).map {
                ", \(Int(100 * $0.distanceRatio))% of the week's mean"
            }
            return "\(Int(summary.distanceMeters)) m in \(clock(summary.seconds))" + (week ?? "")
        }
    }
}
