import HereaboutsKit
import MapKit
import SwiftUI

struct DebugView: View {
    @Environment(DebugModel.self) private var model

    var body: some View {
        List {
            Section("Now") {
                LabeledContent(
                    "Activity", value: model.diagnostics?.activity.map { "\($0.name) (\($0.confidence))" } ?? "none")
                LabeledContent("Travel", value: model.diagnostics?.travel ?? "none")
                LabeledContent(
                    "Last fix",
                    value: model.diagnostics?.lastFixTime?.formatted(date: .omitted, time: .standard) ?? "none")
            }
            Section("Status") {
                if model.problems.isEmpty { Label("All is well", systemImage: "checkmark.circle") }
                ForEach(model.problems, id: \.self) { problem in
                    Label(
                        problem.description,
                        systemImage: problem.stopsAlerts ? "xmark.octagon" : "exclamationmark.triangle")
                }
            }
            tools
            regions
            Section("Decisions") {
                ForEach(Array((model.diagnostics?.decisions ?? []).enumerated()), id: \.offset) { entry in
                    VStack(alignment: .leading) {
                        Text(entry.element.storyID).font(.headline)
                        Text(entry.element.explanation)
                        Text(entry.element.time.formatted(date: .abbreviated, time: .standard)).font(.caption)
                    }
                    .accessibilityElement(children: .combine)
                }
            }
        }
        .navigationTitle("Debug")
        .task { await model.follow() }
    }

    @ViewBuilder private var tools: some View {
        @Bindable var model = model
        Section("At a desk") {
            Button("Post a Test Alert") { Task { await model.postTestAlert() } }
            Button("Reset History") { model.resetHistory() }
            Toggle("Record where I go", isOn: $model.isRecording)
            if let file = model.recording { ShareLink("Share the Recording", item: file) }
            if let notice = model.notice { Text(notice).font(.footnote) }
        }
    }

    @ViewBuilder private var regions: some View {
        let watched = model.diagnostics?.regions ?? []
        Section("Watched regions: \(watched.count)") {
            Map {
                ForEach(watched) { region in
                    MapCircle(center: region.circle.center.onMap, radius: region.circle.radiusMeters)
                        .foregroundStyle(region.role == "place" ? Color.red.opacity(0.2) : Color.clear)
                        .stroke(region.role == "horizon" ? Color.blue : Color.red, lineWidth: 1)
                }
            }
            .frame(height: 260)
            .accessibilityHidden(true)
            ForEach(watched) { LabeledContent($0.id, value: "\(Int($0.circle.radiusMeters)) m") }
        }
    }
}
