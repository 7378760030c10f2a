import HereaboutsKit
import SwiftUI

struct SavedView: View {
    @Environment(AppModel.self) private var app

    var body: some View {
        List(app.saved) { StoryRow(story: $0) }
            .listStyle(.plain)
            .navigationTitle("Saved")
            .overlay {
                if app.saved.isEmpty {
                    ContentUnavailableView(
                        "Nothing saved", systemImage: "bookmark",
                        description: Text("Save a story, or choose Read Later on its alert."))
                }
            }
    }
}
