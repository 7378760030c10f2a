import HereaboutsKit
import SwiftUI

struct HistoryView: View {
    @Environment(AppModel.self) private var app

    var body: some View {
        List(app.history, id: \.self) {
            StoryRow(story: $0.story, detail: $0.time.formatted(.relative(presentation: .named)))
        }
        .listStyle(.plain)
        .navigationTitle("Alerts")
        .overlay {
            if app.history.isEmpty {
                ContentUnavailableView(
                    "No alerts yet", systemImage: "bell",
                    description: Text("Walk past a story's place, and it will be here."))
            }
        }
    }
}
