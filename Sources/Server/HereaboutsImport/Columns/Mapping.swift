import Foundation
import HereaboutsFormats
import HereaboutsText
import HereaboutsWire

/// Which column of a file holds each field.
package struct Mapping: Sendable {
    private var columns = [Int?](repeating: nil, count: PlaceField.allCases.count)
    /// Guesses that the editor should look at.
    var guesses: [String] = []
    /// Columns that complete another: a hemisphere, or a house number.
    private(set) var companions: [PlaceField: Int] = [:]

    /// Whether the position column's plain pairs of numbers have the longitude first.
    var isLongitudeFirst = false

    package subscript(field: PlaceField) -> Int? {
        get { columns[field.rawValue] }
        set { columns[field.rawValue] = newValue }
    }

    package var hasLocation: Bool {
        self[.latitude] != nil && self[.longitude] != nil || self[.position] != nil || self[.address] != nil
    }

    /// By name first, and then by content.
    ///
    /// - Parameter choices: A column's name for some fields, or an empty one for "none". A name that this file lacks is
    ///   passed over, since it may be another file's.
    package init(recognizing records: Records, choices: [PlaceField: String] = [:]) {
        let step = max(records.rows.count / 200, 1)
        let samples = records.columns.indices.map { column in
            stride(from: 0, to: records.rows.count, by: step).compactMap { records.rows[$0].cells[column] }.filter {
                !Position.isBlank($0)
            }
        }
        var settled: Set<PlaceField> = []
        for (field, name) in choices {
            self[field] =
                records.columns.firstIndex(of: name)
                ?? records.columns.firstIndex { !name.isEmpty && $0.fieldName == name.fieldName }
            if name.isEmpty || self[field] != nil { settled.insert(field) }
        }
        func mostly(_ column: Int, _ test: (String) -> Bool) -> Bool {
            let cells = samples[column].prefix(40)
            return !cells.isEmpty && 10 * cells.count(where: test) >= 7 * cells.count
        }
        func isFree(_ field: PlaceField, _ column: Int) -> Bool {
            self[field] == nil && !settled.contains(field) && !columns.contains(column)
        }

        let named = records.columns.enumerated().filter { !records.customColumns.contains($1) }.compactMap {
            column, name in
            ColumnNames.field(named: name).map { ($0.rank, column, $0.field) }
        }
        for (rank, column, name) in named.sorted(by: { ($0.0, $0.1) < ($1.0, $1.1) }) {
            // "Location" may hold either kind, and "Position" a job.
            let field = name == .address && mostly(column, ColumnContent.isPosition) ? .position : name
            if name == .position, !samples[column].isEmpty,
                !samples[column].prefix(40).contains(where: {
                    (try? Position.shapes(in: $0)) != nil || ColumnContent.isPosition($0)
                })
            {
                continue
            }
            if rank >= 100, field == .latitude || field == .longitude,
                !samples[column].contains(where: ColumnContent.isDegrees),
                !mostly(column, { $0.contains(where: \.isNumber) && $0.count(where: \.isLetter) <= 1 })
            {
                continue
            }
            if rank == ColumnNames.bareAxisRank, !mostly(column, ColumnContent.isDegrees) { continue }
            guard isFree(field, column), field != .post || !records.arePosts else { continue }
            self[field] = column
            if rank >= 100, field == .title { noteGuess(records.columns[column], for: field) }
        }
        guard !records.arePosts else { return }
        if let column = self[.story], self[.title] == nil, settled.isDisjoint(with: [.story, .title]),
            mostly(column, { $0.contains(" ") })
        {
            (self[.title], self[.story]) = (column, nil)
        }
        defer {
            findCompanions(among: records.columns, samples)
            findOrderOfPairs(in: records, samples)
            noteUnusedPositions(in: records, named: named.map { (column: $0.1, field: $0.2) }, samples)
            if !settled.contains(.id) { replaceRepeatingIDs(in: records) }
        }

        let hasCoordinates =
            self[.latitude] != nil || self[.longitude] != nil || self[.position] != nil
            || records.rows.contains { if case .shapes = $0.geometry { true } else { false } }
        let degrees = records.columns.indices.filter {
            !hasCoordinates && isFree(.latitude, $0) && mostly($0, ColumnContent.isDegrees)
        }
        if degrees.count >= 2, isFree(.longitude, degrees[1]) {
            guessAxes(degrees[0], degrees[1], samples, records.columns)
        }
        let tests: [(PlaceField, (String) -> Bool)] = [
            (.position, { !hasCoordinates && degrees.count < 2 && ColumnContent.isPosition($0) }),
            (.image, ColumnContent.isImage),
            (.link, { ColumnContent.isLink($0) && !ColumnContent.isImage($0) && URL(webAddress: $0) != nil }),
            (.address, ColumnContent.isStreet),
            (.title, { $0.count <= 300 && $0.count(where: \.isLetter) * 2 > $0.count }),
        ]
        for (field, test) in tests {
            // A link that is sometimes not one would cost those rows, and a title that every row shares is none.
            let fits = { (column: Int) in
                field == .link || field == .image
                    ? !samples[column].isEmpty && samples[column].allSatisfy(test)
                    : mostly(column, test)
                        && (field != .title || 2 * Set(samples[column]).count > samples[column].count)
            }
            let candidates = records.columns.indices.filter { !ColumnNames.isPersonal(records.columns[$0]) }
            if let column = candidates.first(where: { isFree(field, $0) && fits($0) }) {
                self[field] = column
                if field == .title || field == .link { noteGuess(records.columns[column], for: field) }
            }
        }
    }

    package func field(of column: Int) -> PlaceField? { PlaceField.allCases.first { self[$0] == column } }

    private mutating func noteGuess(_ column: String, for field: PlaceField) {
        guesses.append("\(column.quoted) was taken for the \(field.name)")
    }

    private mutating func findCompanions(among names: [String], _ samples: [[String]]) {
        for (field, letters) in [(PlaceField.latitude, ["N", "S"]), (.longitude, ["E", "W"])] {
            guard let next = self[field].map({ $0 + 1 }), next < names.count, !samples[next].isEmpty else { continue }
            if samples[next].allSatisfy({ letters.contains($0.uppercased()) }) { companions[field] = next }
        }
        guard let street = self[.address],
            2 * samples[street].count(where: ColumnContent.isStreet) <= samples[street].count
        else { return }
        let numbers = [
            "housenumber", "streetnumber", "addresshousenumber", "addrhousenumber", "houseno", "streetno", "hausnummer",
        ]
        companions[.address] = names.indices.first {
            field(of: $0) == nil
                && (numbers.contains(names[$0].fieldName)
                    || abs($0 - street) == 1 && names[street].fieldName.hasPrefix("street")
                        && names[$0].fieldName == "number")
        }
    }

    private mutating func guessAxes(_ first: Int, _ second: Int, _ samples: [[String]], _ names: [String]) {
        if let one = ColumnNames.hintedAxis(in: names[first]), let other = ColumnNames.hintedAxis(in: names[second]),
            one != other
        {
            self[one] = first
            self[other] = second
            return
        }
        let canBeLatitude = { (column: Int) in
            2 * samples[column].count { abs(Numeral.degrees($0, compass: ("N", "S")) ?? 999) <= 90 }
                > samples[column].count
        }
        (self[.latitude], self[.longitude]) = canBeLatitude(first) ? (first, second) : (second, first)
        if canBeLatitude(first), canBeLatitude(second) {
            guesses.append(
                "\(names[first].quoted) was taken for the latitude and \(names[second].quoted) for the longitude. Check that on the map"
            )
        }
    }
}
