import Foundation
import HereaboutsFormats
import HereaboutsGeo
import HereaboutsText
import HereaboutsWire

/// The rows of some files, located, judged and gathered by story. No database is touched.
///
/// A story's text is read only when ``story(at:)`` asks for it, since a million stories would not fit in memory.
package struct ImportPlan: Sendable {
    package struct Source: Sendable {
        package let records: Records
        package internal(set) var mapping: Mapping
        let reader: StoryReader
        let cautionColumns: CautionColumns
        let editorColumns: EditorColumns?
        /// Whether it has a way to say where a row is.
        let hasLocations: Bool

        /// Whether its rows are places for posts, and not stories.
        package var isJoined: Bool { mapping[.post] != nil }

        /// Whether a column gives no field, but may still hold a row back.
        package func isCheckedForCautions(_ column: Int) -> Bool { cautionColumns.all.contains(column) }

        func fields(_ row: Int) -> MappedRow {
            MappedRow(
                cells: records.rows[row].cells, mapping: mapping,
                decodesEntities: !records.arePosts && editorColumns == nil)
        }

        func error(_ row: Int, _ message: String) -> InputError {
            InputError(file: records.file, row: records.rows[row].line, message)
        }
    }

    /// One row, with what it says of its position.
    struct Entry: Sendable {
        let source: Int
        let row: Int
        let placeID: String
        let location: Location
    }

    struct Group: Sendable {
        let id: String
        var hasDerivedID = false
        var entries: [Entry] = []
    }

    package internal(set) var sources: [Source] = []
    /// What was found before any story was read.
    package internal(set) var problems: [RowProblem] = []
    let options: ImportOptions
    /// For times that give none. Nil if neither the import nor the site has one.
    let timeZone: TimeZone?
    let now: Date
    let sensitiveCategories: CategoryMatcher
    let excludedCategories: CategoryMatcher
    private(set) var groups: [Group] = []
    private(set) var neighborhood = Neighborhood(home: nil)

    package init(_ files: [Records], options: ImportOptions, context: ImportContext = ImportContext()) throws {
        self.options = options
        timeZone = options.timeZone ?? context.timeZone
        now = context.now
        sensitiveCategories = context.sensitiveCategories
        excludedCategories = CategoryMatcher(options.excludedCategories)
        // Posts come first, so that a story's first row is the one with its text.
        for records in files.filter(\.arePosts) + files.filter({ !$0.arePosts }) {
            // Beside a spreadsheet, the choices are about its columns, unless they name posts' own fields.
            let isBesideSheet = records.arePosts && files.contains { !$0.arePosts }
            let choices = options.columns.filter { !isBesideSheet || records.customColumns.contains($0.value) }
            let mapping = Mapping(recognizing: records, choices: choices)
            let dates = records.rows.lazy.flatMap { row in PlaceField.dates.compactMap { row.cells[mapping[$0]] } }
            let reader = StoryReader(timestamps: TimestampParser(samples: dates), defaultZone: timeZone ?? .gmt)
            let hasLocations = mapping.hasLocation || records.rows.contains { $0.geometry != nil }
            let cautionColumns = CautionColumns(of: records, mapping)
            sources.append(
                Source(
                    records: records, mapping: mapping, reader: reader,
                    cautionColumns: cautionColumns, editorColumns: EditorColumns(of: records),
                    hasLocations: hasLocations))
            problems +=
                (records.notes
                + (mapping.guesses + cautionColumns.notes + mapping.notesOnOwnFields(of: records)).map {
                    InputError(file: records.file, $0)
                })
                .map {
                    RowProblem(.note, $0)
                }
        }
        for (field, name) in options.columns
        where !name.isEmpty && !files.contains(where: { $0.columns.contains { $0.fieldName == name.fieldName } }) {
            let columns = files.flatMap(\.columns)
            throw InputError(
                file: files.last?.file ?? "",
                "it has no column \(name.quoted) for \(field.name). \(name.suggestion(among: columns))")
        }
        let posts = try join(context)
        var positions: [String: Int] = [:]
        for source in sources.indices { gather(source, posts: posts, positions: &positions) }
        let points = groups.flatMap { $0.entries.compactMap(\.location.soundCenter) }
        neighborhood = Neighborhood(home: context.home, known: context.knownPoints, points: points)
    }

    package var storyCount: Int { groups.count }
    package var rowCount: Int { sources.reduce(0) { $0 + $1.records.rows.count } }
    package var storyIDs: [String] { groups.map(\.id) }

    package var indicesByTile: [Int] {
        let keys = groups.map {
            $0.entries[0].location.center.flatMap { $0.isValid ? Tile(containing: $0)?.key : nil } ?? 0
        }
        return groups.indices.sorted {
            keys[$0] != keys[$1]
                ? keys[$0] < keys[$1] : groups[$0].id.utf8.lexicographicallyPrecedes(groups[$1].id.utf8)
        }
    }

    /// Up to 200 of the stories that a file has rows of, from all through it.
    package func sample(of source: Int) -> [ImportedStory] {
        let own = groups.indices.filter { groups[$0].entries.contains { $0.source == source } }
        return stride(from: 0, to: own.count, by: max(own.count / 200, 1)).compactMap {
            story(at: own[$0]) { _ in }.story
        }
    }

    /// Throws for a spreadsheet in which nothing says where any row is, since every row would only wait for a person.
    package func requireLocations() throws(InputError) {
        for source in sources
        where !source.records.arePosts && !source.mapping.hasLocation && !source.records.columns.isEmpty {
            guard !source.records.rows.contains(where: { if case .shapes = $0.geometry { true } else { false } }),
                ["CSV", "TSV", "JSON", "Excel workbook"].contains(source.records.format)
            else { continue }
            throw InputError(
                file: source.records.file,
                "it has no columns of latitude and longitude, positions or addresses. They are \(source.records.columns.joined(separator: ", ").quoted)"
            )
        }
    }

    private mutating func gather(_ index: Int, posts: PostIndex, positions: inout [String: Int]) {
        let source = sources[index]
        let locations = source.records.rows.indices.chunked().concurrentlyFlatMap {
            Location(source.records.rows[$0], source.fields($0))
        }
        var rowsByPlaceID = [String: Int](minimumCapacity: locations.count)
        positions.reserveCapacity(positions.count + locations.count)
        for (row, location) in locations.enumerated() {
            do throws(FieldError) {
                let (storyID, placeID, isDerived) = try ids(of: row, at: location, in: source, posts, &rowsByPlaceID)
                let position = positions[storyID] ?? groups.count
                if position == groups.count {
                    positions[storyID] = position
                    groups.append(Group(id: storyID, hasDerivedID: isDerived))
                } else if let first = groups[position].entries.first, first.source != index, !source.isJoined {
                    let earlier = sources[first.source].error(first.row, "")
                    throw FieldError("story \(storyID.quoted) is also in \(earlier.file), row \(earlier.row ?? 0)")
                }
                groups[position].entries.append(Entry(source: index, row: row, placeID: placeID, location: location))
            } catch {
                problems.append(RowProblem(.rejected, source.error(row, error.description)))
            }
        }
    }

    /// A row with no id gets one from its content. Rows with one title and link are places of one story.
    private func ids(
        of row: Int, at location: Location, in source: Source, _ posts: PostIndex, _ rowsByPlaceID: inout [String: Int]
    )
        throws(FieldError) -> (story: String, place: String, isDerived: Bool)
    {
        let fields = source.fields(row)
        var (story, given) = (fields[.story], fields[.id])
        if source.isJoined {
            guard let reference = fields[.post] else { throw FieldError("it names no post") }
            guard let id = posts.id(for: reference) else {
                throw FieldError("no one post has the id, address or slug \(reference.quoted)")
            }
            (story, given) = (id, source.mapping[.id] == source.mapping[.post] || given == id ? nil : given)
        }
        // In the editor's own spreadsheet, two stories may use one id for a place.
        let scope = source.editorColumns == nil ? "" : "\(story ?? "")|"
        if let id = given, let earlier = rowsByPlaceID.updateValue(row, forKey: scope + id) {
            rowsByPlaceID[scope + id] = earlier
            guard
                source.isJoined
                    || story == nil && !source.records.arePosts && source.fields(earlier)[.title] == fields[.title]
            else {
                throw FieldError(
                    "id \(id.quoted) is also on row \(source.records.rows[earlier].line). Give each place its own")
            }
            (story, given) = (story ?? id, nil)
        }
        if let given { return (story ?? given, given, false) }
        let isDerived = story == nil
        if story == nil, let title = fields[.title], let link = fields[.link], !source.records.arePosts {
            story = "\(title)|\(link)".derivedID
        }
        let base = "\(story ?? "")|\(story == nil ? fields[.title] ?? "" : "")|\(location.key)".derivedID
        // Twins are numbered, so that each row is still accounted for.
        let twins = (rowsByPlaceID["twins of " + base] ?? 0) + 1
        rowsByPlaceID["twins of " + base] = twins
        let place = twins == 1 ? base : "\(base)-\(twins)"
        return (story ?? place, place, isDerived)
    }
}

extension Range<Int> {
    package func chunked(by size: Int = 2000) -> [Range<Int>] {
        stride(from: lowerBound, to: upperBound, by: size).map { $0..<Swift.min($0 + size, upperBound) }
    }
}

extension [Range<Int>] {
    /// Maps every index on every core, keeping the order.
    package func concurrentlyFlatMap<Value: Sendable>(_ transform: @Sendable (Int) -> Value) -> [Value] {
        concurrentMap { $0.map(transform) }.flatMap { $0 }
    }
}
