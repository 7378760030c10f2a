import Foundation
import HereaboutsFormats
import HereaboutsWire

/// One row, seen through a mapping.
struct MappedRow: PlaceFields {
    /// As a start, these are no blank: they may stand for an embargo whose end is not known yet.
    static let undecided: Set = ["tbd", "?", "unknown", "#n/a"]

    let cells: TableRow
    let mapping: Mapping
    /// False for posts and for the editor's own spreadsheet, whose text is plain already.
    let decodesEntities: Bool
    /// Cells that could not be read, and that the story can do without.
    var ignored: [PlaceField] = []

    subscript(field: PlaceField) -> String? {
        guard let text = cells[mapping[field]], !ignored.contains(field) else { return nil }
        switch field {
        case .published, .start, .end:
            // A date that lost its format is a count of days. These are the years 1954 to 2118.
            return Double(text).flatMap { (20_000..<80_000).contains($0) ? Workbook.time(days: $0) : nil }
                ?? (field == .start && Self.undecided.contains(text.lowercased()) ? text : filled(text))
        case .latitude, .longitude:
            guard let side = companion(of: field), text.first != "-", text.last?.isLetter == false else { return text }
            return "\(text) \(side.uppercased())"
        case .link, .image:
            return !text.hasPrefix("http") && text.prefix(100).prefixMatch(of: /([a-z0-9-]+\.)+[a-z]{2,}\//) != nil
                ? "https://" + text : filled(text)
        case .priority, .hours, .radius, .dwell: return filled(text)
        case .id, .story: return unguarded(text)
        case .title, .blurb, .categories, .address:
            let plain = (companion(of: field).map { $0 + " " } ?? "") + unguarded(text)
            guard decodesEntities else { return plain }
            if field == .blurb, Shortcodes.areIn(plain) { return Shortcodes.blurb(fromHTML: plain) }
            let isMarkup = field != .categories && HTML.isMarkup(plain)
            return isMarkup ? HTML.text(of: plain) : HTML.decodingEntities(plain)
        case .position:
            guard mapping.isLongitudeFirst, let pair = Position.numbers(inPair: text) else { return text }
            return "\(pair.second), \(pair.first)"
        default: return text
        }
    }

    private func companion(of field: PlaceField) -> String? {
        mapping.companions.isEmpty ? nil : cells[mapping.companions[field]]
    }
    private func filled(_ text: String) -> String? { Position.isBlank(text) ? nil : text }

    /// An export puts an apostrophe before what a spreadsheet would take for a formula.
    func unguarded(_ text: String) -> String {
        text.utf8.first == UInt8(ascii: "'") && "=+-@".utf8.contains(text.utf8.dropFirst().first ?? 0)
            ? String(text.dropFirst()) : text
    }
}
