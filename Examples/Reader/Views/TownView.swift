import HereaboutsGuess
import SwiftUI

/// "Stories near Philadelphia? Change", and the way to real locations.
struct TownBanner: View {
    @Environment(NearbyModel.self) private var nearby
    @AppStorage("isOnboarded") private var isOnboarded = false
    @State private var isChanging = false
    @State private var isOnboarding = false

    var body: some View {
        VStack(alignment: .leading, spacing: 6) {
            if let point = nearby.standInTown {
                HStack {
                    Text(nearby.title).font(.headline)
                    Spacer()
                    Button("Change") { isChanging = true }
                }
                if let caption = nearby.town.caption(for: point) {
                    Text(caption).font(.caption).foregroundStyle(.secondary)
                }
            }
            if !isOnboarded { Button("Use my location, and tell me when I reach a story") { isOnboarding = true } }
        }
        .frame(maxWidth: .infinity, alignment: .leading)
        .padding(nearby.standInTown == nil && isOnboarded ? 0 : 16)
        .background(.bar)
        .sheet(isPresented: $isChanging, onDismiss: reload) { TownPicker(model: nearby.town) }
        .fullScreenCover(isPresented: $isOnboarding, onDismiss: reload) {
            OnboardingView { (isOnboarded, isOnboarding) = (true, false) }
        }
    }

    private func reload() { Task { await nearby.load() } }
}

private struct TownPicker: View {
    let model: TownModel
    @Environment(\.dismiss) private var dismiss
    @State private var text = ""

    var body: some View {
        NavigationStack {
            List {
                ForEach(Array(model.results.enumerated()), id: \.offset) { _, town in
                    Button(town.fullName) {
                        model.choose(town)
                        dismiss()
                    }
                }
                if model.offersContacts {
                    Section {
                        Button("Guess from my contacts") { Task { if await model.guessFromContacts() { dismiss() } } }
                    } footer: {
                        Text(
                            model.note
                                ?? "Only their postal addresses are read, on this phone. None is kept or sent. The town's stories are then downloaded."
                        )
                    }
                }
                Text("Place names are from GeoNames (CC BY 4.0) and the US Census Bureau.").font(.footnote)
                    .foregroundStyle(.secondary)
            }
            .searchable(text: $text, placement: .navigationBarDrawer(displayMode: .always), prompt: "City or ZIP code")
            .task(id: text) { await model.search(text) }
            .navigationTitle("Choose a town")
            .toolbar { Button("Cancel") { dismiss() } }
        }
    }
}
