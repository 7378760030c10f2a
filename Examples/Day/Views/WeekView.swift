import Charts
import HereaboutsMotion
import SwiftUI

struct WeekView: View {
    let model: DayModel

    var body: some View {
        List {
            if let problem = model.problem { Text(problem).foregroundStyle(.red) }
            LabeledContent("Now", value: model.activity?.name.capitalized ?? "Unknown")
            LabeledContent("Steps today", value: (model.today?.count ?? 0).formatted())
            Chart(model.week, id: \.start) {
                BarMark(x: .value("Day", $0.start, unit: .day), y: .value("Steps", $0.count))
            }
            .frame(height: 200)
        }
        .task { await model.followActivity() }
        .task { await model.followSteps() }
    }
}
