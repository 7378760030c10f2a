import HereaboutsJournal
import SwiftUI

struct JournalView: View {
    let model: DayModel

    var body: some View {
        List {
            ForEach(model.days) { day in
                Section(day.start.formatted(date: .complete, time: .omitted)) {
                    ProgressView("\(day.steps) steps", value: min(day.progress, 1))
                    ForEach(day.entries) { EntryRow(model: model, entry: $0, name: $0.name ?? "") }
                }
            }
            Button("Erase the journal", role: .destructive) { model.erase() }
        }
    }
}

private struct EntryRow: View {
    let model: DayModel
    let entry: JournalEntry
    @State var name: String

    var body: some View {
        HStack {
            Text(entry.start, style: .time).monospacedDigit()
            if let mode = entry.mode {
                Menu("\(mode.rawValue.capitalized), \(Int(entry.distanceMeters)) m") {
                    ForEach(JournalEntry.Mode.allCases, id: \.self) { other in
                        Button(other.rawValue.capitalized) { model.edit { $0.correct(entry, to: other) } }
                    }
                }
            } else {
                TextField("Name this place", text: $name).onSubmit { model.edit { $0.confirm(entry, as: name) } }
            }
            Spacer()
            Text("\(entry.steps) steps").foregroundStyle(.secondary)
        }
    }
}
