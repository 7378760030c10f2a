import HereaboutsJournal
import SwiftUI

/// The Journal tab: each day's visits and trips, which the reader can name and correct.
struct JournalView: View {
    let model: DayModel

    var body: some View {
        List {
            ForEach(model.journalDays) { day in
                Section(day.start.formatted(date: .complete, time: .omitted)) {
                    ProgressView("\(day.steps) steps", value: min(day.progress, 1))
                    ForEach(day.entries) { entry in
                        EntryRow(model: model, entry: entry, name: entry.name ?? "")
                    }
                }
            }
            Button("Erase the journal", role: .destructive) { model.eraseJournal() }
        }
    }
}

/// A trip, with a menu to correct how it was made, or a visit, with a field to name its place.
private struct EntryRow: View {
    let model: DayModel
    let entry: JournalEntry
    @State var name: String

    var body: some View {
        HStack {
            Text(entry.start, style: .time).monospacedDigit()
            if let mode = entry.mode {
                Menu("\(mode.rawValue.capitalized), \(Int(entry.distanceMeters)) m") {
                    ForEach(JournalEntry.Mode.allCases, id: \.self) { choice in
                        Button(choice.rawValue.capitalized) {
                            model.editJournal { $0.correct(entry, to: choice) }
                        }
                    }
                }
            } else {
                TextField("Name this place", text: $name)
                    .onSubmit { model.editJournal { $0.confirm(entry, as: name) } }
            }
            Spacer()
            Text("\(entry.steps) steps").foregroundStyle(.secondary)
        }
    }
}
