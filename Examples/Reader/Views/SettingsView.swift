import HereaboutsKit
import SwiftUI
import UIKit

struct SettingsView: View {
    @Environment(AppModel.self) private var app
    @Environment(SettingsModel.self) private var model
    @Environment(DealsModel.self) private var deals
    @Environment(\.openURL) private var openURL
    @Environment(\.scenePhase) private var scenePhase
    @State private var isConfirmingErase = false

    var body: some View {
        @Bindable var model = model
        Form {
            Section { Toggle("Alerts at places", isOn: $model.wantsAlerts) }
            if deals.isOffered { NavigationLink("Deals") { DealsView() } }
            Section("Quiet hours") {
                Toggle("Quiet hours", isOn: $model.hasQuietHours)
                if model.hasQuietHours {
                    DatePicker("From", selection: $model.quietStart, displayedComponents: .hourAndMinute)
                    DatePicker("Until", selection: $model.quietEnd, displayedComponents: .hourAndMinute)
                }
            }
            if !model.topics.isEmpty {
                Section("Alert me about") {
                    ForEach(model.topics, id: \.self) { topic in Toggle(topic.capitalized, isOn: $model[follows: topic])
                    }
                }
            }
            permissions
            privacy
            if let credit = model.attribution { Section("Credits") { Text(credit) } }
            if showsDebugScreen { NavigationLink("Debug") { DebugView() } }
        }
        .navigationTitle("Settings")
        .task(id: scenePhase) { await model.load() }
    }

    private var permissions: some View {
        Section("Permissions") {
            ForEach(model.permissions) { row in
                if row.authorization == .granted {
                    LabeledContent(row.title, value: "Allowed")
                } else {
                    Button {
                        if row.authorization == .notAsked {
                            Task { await model.request(row.id) }
                        } else {
                            openSettings()
                        }
                    } label: {
                        LabeledContent(row.title, value: row.authorization == .notAsked ? "Set Up" : "Open Settings")
                    }
                    .accessibilityHint(OnboardingModel.page(for: row.id).text)
                }
            }
            if model.needsPreciseLocation { Button("Alerts need Precise Location") { openSettings() } }
        }
    }

    private var privacy: some View {
        Section("Privacy") {
            if let policy = app.brand.privacyPolicy { Link("Privacy Policy", destination: policy) }
            Button("Erase Everything", role: .destructive) { isConfirmingErase = true }
                .confirmationDialog(
                    "Erase your saved stories, alerts and topics?", isPresented: $isConfirmingErase,
                    titleVisibility: .visible
                ) {
                    Button("Erase", role: .destructive) { model.erase() }
                }
            if let failure = model.eraseFailure { Label(failure, systemImage: "exclamationmark.triangle") }
        }
    }

    private var showsDebugScreen: Bool {
        #if DEBUG
            return true
        #else
            return app.brand.showsDebugScreen
        #endif
    }

    private func openSettings() {
        if let url = URL(string: UIApplication.openSettingsURLString) { openURL(url) }
    }
}
