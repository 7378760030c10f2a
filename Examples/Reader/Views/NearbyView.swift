import HereaboutsKit
import MapKit
import SwiftUI

struct NearbyView: View {
    @Environment(NearbyModel.self) private var model
    @Environment(\.scenePhase) private var scenePhase
    @State private var showsMap = false

    var body: some View {
        ZStack {
            if showsMap { StoryMap() } else { list }
        }
        .safeAreaInset(edge: .top, spacing: 0) { TownBanner() }
        .navigationTitle(model.standInTown == nil ? model.title : "Stories")
        .navigationBarTitleDisplayMode(showsMap ? .inline : .large)
        .toolbar {
            Button(showsMap ? "List" : "Map", systemImage: showsMap ? "list.bullet" : "map") { showsMap.toggle() }
        }
        .task(id: scenePhase) {
            if scenePhase == .active { await model.load() }
        }
    }

    private var list: some View {
        List {
            if let failure = model.failure {
                Label(failure, systemImage: "exclamationmark.triangle")
                Button("Try Again") { Task { await model.load() } }
            }
            ForEach(model.stories) { StoryRow(story: $0.story, detail: model.distance(to: $0)) }
        }
        .listStyle(.plain)
        .refreshable { await model.load() }
        .overlay {
            if !model.hasLoaded {
                ProgressView("Finding stories")
            } else if model.stories.isEmpty, model.failure == nil {
                ContentUnavailableView(
                    "No stories here yet", systemImage: "mappin.slash",
                    description: Text("We will tell you when you reach one."))
            }
        }
    }
}

private struct StoryMap: View {
    @Environment(NearbyModel.self) private var model
    @State private var selection: String?

    var body: some View {
        Map(selection: $selection) {
            ForEach(model.stories) { nearby in
                Marker(nearby.story.title, systemImage: "newspaper", coordinate: nearby.coordinate.onMap).tag(nearby.id)
            }
            if model.standInTown == nil { UserAnnotation() }
        }
        .onChange(of: selection) {
            model.open(selection)
            selection = nil
        }
    }
}

extension Coordinate {
    var onMap: CLLocationCoordinate2D { CLLocationCoordinate2D(latitude: latitude, longitude: longitude) }
}
