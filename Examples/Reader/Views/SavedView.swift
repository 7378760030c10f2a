import HereaboutsKit
import SwiftUI

/// The Saved tab: the stories that the reader has kept for later.
struct SavedView: View {
    @Environment(AppModel.self) private var app

    var body: some View {
        List(app.savedStories) { StoryRow(story: $0) }
            .listStyle(.plain)
            .navigationTitle("Saved")
            .overlay {
                if app.savedStories.isEmpty {
                    ContentUnavailableView(
                        "Nothing saved", systemImage: "bookmark",
                        description: Text("Save a story, or choose Read Later on its alert."))
                }
            }
    }
}
