import Charts
import HereaboutsMotion
import SwiftUI

/// The Week tab: the current activity, today's steps, and a chart of the last seven days.
struct WeekView: View {
    let model: DayModel

    var body: some View {
        List {
            if let message = model.errorMessage { Text(message).foregroundStyle(.red) }
            LabeledContent("Now", value: model.activity?.name.capitalized ?? "Unknown")
            LabeledContent("Steps today", value: (model.stepsToday?.count ?? 0).formatted())
            Chart(model.stepsByDay, id: \.start) { steps in
                BarMark(x: .value("Day", steps.start, unit: .day), y: .value("Steps", steps.count))
            }
            .frame(height: 200)
        }
        .task { await model.observeActivity() }
        .task { await model.observeSteps() }
    }
}
