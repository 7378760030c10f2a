import HereaboutsKit
import SwiftUI

/// Lets the reader opt in to deals, lists those nearby, and says what each choice shares with the server.
struct DealsView: View {
    @Environment(DealsModel.self) private var model

    var body: some View {
        @Bindable var model = model
        Form {
            Section {
                Toggle("Deals near me", isOn: $model.consent.wantsDeals)
            } footer: {
                Text(
                    "Offers from local shops. Our server learns which square of about 7 km you are in, under a random id. Turning this off deletes that."
                )
            }
            if model.consent.wantsDeals {
                Section("Near you now") {
                    if model.nearbyDeals.isEmpty { Text("None just now.").foregroundStyle(.secondary) }
                    ForEach(model.nearbyDeals) { StoryRow(story: $0) }
                }
                Section("Favourites") {
                    Toggle("Only from my favourites", isOn: $model.consent.wantsOnlyFavorites)
                    ForEach(model.retailers, id: \.self) { name in Toggle(name, isOn: $model[favors: name]) }
                }
                Section {
                    Picker("Share my location", selection: $model.consent.location) {
                        Text("No").tag(DealConsent.Location.tile)
                        Text("To 500 m").tag(DealConsent.Location.coarse)
                        Text("Exactly").tag(DealConsent.Location.exact)
                    }
                    Toggle("Say when I am in a shop", isOn: $model.consent.sharesPresence)
                } footer: {
                    Text("With these, deals reach you more surely, and our server keeps where you were for four hours.")
                }
                if let id = model.installID {
                    Section("Install id, for a test send") {
                        Text(id).font(.caption.monospaced()).textSelection(.enabled)
                    }
                }
            }
        }
        .navigationTitle("Deals")
    }
}
