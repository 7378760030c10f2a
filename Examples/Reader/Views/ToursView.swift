import HereaboutsKit
import SwiftUI

/// The Tours tab: the tour that the reader has started, with its stops, and the other tours nearby.
struct ToursView: View {
    @Environment(ToursModel.self) private var model

    var body: some View {
        List {
            if let message = model.errorMessage { Label(message, systemImage: "exclamationmark.triangle") }
            if let progress = model.progress {
                Section(progress.tour.title) {
                    TourControls(progress: progress)
                    ForEach(model.stops) { StoryRow(story: $0.story, detail: $0.detail) }
                }
            }
            ForEach(model.otherTours) { TourOffer(tour: $0) }
        }
        .navigationTitle("Tours")
        .task { await model.load() }
        .refreshable { await model.load() }
        .overlay {
            if !model.hasLoaded {
                ProgressView("Finding tours")
            } else if model.tours.isEmpty, model.progress == nil, model.errorMessage == nil {
                ContentUnavailableView("No tours here yet", systemImage: "signpost.right")
            }
        }
    }
}

/// Where the started tour stands, and what the reader can do with it.
private struct TourControls: View {
    let progress: TourProgress
    @Environment(ToursModel.self) private var model

    var body: some View {
        Text(model.status ?? "").font(.headline)
        if progress.isUnderWay {
            Button("Skip the Next Stop", systemImage: "forward.end") { model.skipNextStop() }
            Button("Pause", systemImage: "pause") { model.pause() }
        } else {
            Button(progress.isFinished ? "Start Again" : "Continue", systemImage: "figure.walk") {
                Task { await model.start(progress.tour) }
            }
            .disabled(model.isStarting)
        }
        Button("End the Tour", systemImage: "xmark") { model.end() }
    }
}

/// A tour that the reader could start.
private struct TourOffer: View {
    let tour: Story
    @Environment(ToursModel.self) private var model

    var body: some View {
        VStack(alignment: .leading, spacing: 6) {
            Text(tour.title).font(.headline)
            if !tour.blurb.isEmpty { Text(tour.blurb).font(.subheadline) }
            Button("Start the Tour", systemImage: "figure.walk") { Task { await model.start(tour) } }
                .buttonStyle(.borderedProminent)
                .disabled(model.isStarting)
        }
    }
}
