import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsText
import HereaboutsWire

extension ImportPlan {
    /// Reads one story's rows. The story is nil if all of them were rejected.
    ///
    /// - Parameter check: Sees each row as a story of its own, and may refuse it.
    package func story(at index: Int, check: (Story) throws -> Void) -> (story: ImportedStory?, rejected: [InputError])
    {
        let group = groups[index]
        let (first, source) = (group.entries[0], sources[group.entries[0].source])
        var imported = ImportedStory(
            story: Story(id: group.id, title: group.id, places: []), file: source.records.file,
            row: source.records.rows[first.row].line)
        let restriction = source.records.rows[first.row].restriction
        (imported.hasText, imported.hasDerivedID, imported.isPost) = (
            !source.isJoined, group.hasDerivedID, source.records.arePosts
        )
        (imported.isUnpublished, imported.isLocationPrivate) = (
            restriction == .unpublished, restriction == .privateLocation
        )
        if imported.isLocationPrivate { imported.caution = "its post's location is private in WordPress" }
        imported.speaksForOwnPlace = !source.isJoined
        imported.speaksForOtherPlaces = !source.records.arePosts || group.entries.count > 1
        let all = { (first: String, others: String) in
            group.entries.enumerated().map { sources[$1.source].error($1.row, $0 == 0 ? first : others) }
        }
        if imported.isUnpublished {
            let system =
                source.records.arePosts && !source.records.format.hasPrefix("WordPress") ? "its source" : "WordPress"
            return (imported, all("it is not published in \(system)", "its post is not published in \(system)"))
        }
        do {
            if imported.hasText { try readText(of: group.entries, into: &imported) }
            if let category = imported.excludedCategory {
                return (
                    imported, all("its category \(category.quoted) was excluded", "its story's category was excluded")
                )
            }
            try check(imported.story)
        } catch {
            // A story's first row holds its schedule, so without that row the others must not go live.
            return (
                nil, all("\(error)", "its story starts on row \(imported.row) of \(imported.file), which was left out")
            )
        }
        var rejected: [InputError] = []
        for (position, entry) in group.entries.enumerated() {
            // A caution on the story's own row holds the whole story. On any other it leaves out that row's place.
            if position > 0 || !imported.hasText, let caution = statusCaution(of: entry) {
                // The rows of one story usually repeat its status.
                if caution != imported.caution {
                    rejected.append(sources[entry.source].error(entry.row, caution))
                    continue
                }
            }
            do {
                // A post needs no position of its own if a spreadsheet gives it one.
                if case .blank = entry.location, imported.isPost, entry.source == first.source, group.entries.count > 1
                {
                } else if imported.isLocationPrivate, entry.source == first.source {
                    throw FieldError("its location is private in WordPress (geo_public is off)")
                } else {
                    try add(
                        entry, isFirst: entry.row == first.row || sources[entry.source].isJoined, to: &imported,
                        check: check)
                }
                imported.rowCount += 1
            } catch {
                rejected.append(sources[entry.source].error(entry.row, "\(error)"))
                // What that row put on the map last time stays there.
                if !imported.isLocationPrivate {
                    (imported.speaksForOwnPlace, imported.speaksForOtherPlaces) = (false, false)
                }
            }
        }
        delayEmbargoWithoutZone(of: &imported)
        return (imported.rowCount > 0 || imported.isLocationPrivate ? imported : nil, rejected)
    }

    /// A cell that the story can do without does not cost the row. Its times do, since they may be an embargo.
    private func read(_ entry: Entry, for imported: inout ImportedStory) throws -> (Story, MappedRow) {
        let (source, place) = (sources[entry.source], Place(id: imported.story.id, latitude: 0, longitude: 0))
        var fields = source.fields(entry.row)
        if let story = try? source.reader.story(fields, at: place) { return (story, fields) }
        if let start = fields[.start], MappedRow.undecided.contains(start.lowercased()) {
            fields.ignored.append(.start)
            imported.caution = "its start is \(start.quoted)"
        }
        for field in [PlaceField.link, .image, .priority, .published, .hours] {
            do {
                _ = try fields[field].map { try source.reader.story([field: $0], at: place) }
            } catch {
                fields.ignored.append(field)
                imported.notes.append(source.error(entry.row, "a cell was ignored: \(error)"))
                if field == .hours { imported.caution = "its hours could not be read" }
            }
        }
        return (try source.reader.story(fields, at: place), fields)
    }

    /// The first row gives the story's text.
    private func readText(of entries: [Entry], into imported: inout ImportedStory) throws {
        let entry = entries[0]
        let id = imported.story.id
        var (story, fields) = try read(entry, for: &imported)
        (story.id, story.places) = (id, [])
        if fields[.title] == nil {
            let kind = story.categories.first.map {
                $0.prefix(1).uppercased() + $0.dropFirst().replacing("_", with: " ")
            }
            story.title = HTML.shortened(fields[.address] ?? kind ?? fields[.blurb] ?? ImportedStory.untitled, to: 80)
        }
        let source = sources[entry.source]
        try source.editorColumns?.complete(&story, from: fields)
        story.categories = categories(of: story, in: entries)
        imported.excludedCategory = story.categories.first(where: excludedCategories.matches)
        imported.caution = statusCaution(of: entry) ?? imported.caution
        imported.isWithdrawn = source.cautionColumns.isWithdrawn(fields.cells)
        imported.exportedVersion = source.editorColumns?.version(in: fields)
        imported.timeWithoutZone = timeWithoutZone(in: story, fields, in: source)
        if let since = options.since, let published = story.published, published < since {
            throw FieldError("it was published before \(since.iso8601.prefix(10))")
        }
        story.schedule.end = story.schedule.end ?? options.expiry
        // What its source has yet to publish is not published here first.
        if let published = story.published, published > now, story.schedule.start == nil,
            published < story.schedule.end ?? .distantFuture
        {
            story.schedule.start = published
        }
        imported.story = story
        imported.mapping = source.mapping
        imported.isFromLocatedSource = source.hasLocations
    }

    /// - Parameter isFirst: Whether the row has no text to add, being the story's own or a joined one.
    private func add(_ entry: Entry, isFirst: Bool, to imported: inout ImportedStory, check: (Story) throws -> Void)
        throws
    {
        let source = sources[entry.source]
        var fields = source.fields(entry.row)
        let shapes: [Shape?] =
            switch entry.location {
            case .point(let point), .wrapped(let point): [.point(point)]
            case .unsettled(let view): [view.map(Shape.point)]
            case .shapes(let shapes): shapes
            case .address, .blank: [nil]
            case .unusable(let cause): throw FieldError(cause)
            }
        var (row, doubts) = (imported.story, [Doubt?]())
        row.places = try shapes.enumerated().map { part, shape in
            let id = part == 0 ? entry.placeID : "\(entry.placeID)#\(part + 1)"
            switch entry.location {
            case .address: doubts.append(.waiting)
            case .unsettled: doubts.append(.noPin)
            // A number that has lost its decimal point looks the same, and comes out somewhere else.
            case .wrapped(let point): doubts.append(neighborhood.isAmongOthers(point) ? nil : .far)
            default: doubts.append(shape.map { neighborhood.doubt(about: $0.center) } ?? .blank)
            }
            if case .area(let area) = shape {
                try area.validate()
                // A polygon cannot be at 0, 0 for want of a position.
                if doubts[part] == .zero { doubts[part] = nil }
                return try StoryReader.place(id, area, fields)
            }
            let center = shape.flatMap { $0.center.isValid ? $0.center : nil } ?? Coordinate(latitude: 0, longitude: 0)
            return try StoryReader.place(
                id, StoryReader.circle(at: center, fields, orRadius: options.radiusMeters), fields)
        }
        if !isFirst {
            var (own, holder) = (row, imported.story)
            (own, fields) = try read(entry, for: &imported)
            (own.places, own.schedule.end, holder.places) = (row.places, own.schedule.end ?? options.expiry, [])
            try holder.addPlace(of: own, fields, firstRow: imported.row)
            row.places = holder.places
        }
        for index in row.places.indices { source.editorColumns?.complete(&row.places[index], from: fields) }
        try check(row)
        if case .address(_, let cause?) = entry.location {
            imported.notes.append(source.error(entry.row, "its address is used instead, since \(cause)"))
        }
        for (part, place) in row.places.enumerated() {
            if source.isJoined { imported.joined[place.id] = source.records.file }
            guard let doubt = doubts[part] else {
                imported.story.places.append(place)
                continue
            }
            imported.pending.append(
                ImportedStory.Pending(
                    place: place, doubt: doubt, given: shapes[part]?.center, address: fields.address,
                    file: source.records.file, row: fields.cells.line,
                    mapLink: doubt == .noPin ? fields[.position] : nil))
        }
    }
}
