import HereaboutsGeo
import HereaboutsImport
import HereaboutsModel
import HereaboutsStore
import HereaboutsText

/// Changes to the review queue. Each keeps the row as it was, so that an undo puts the queue back with the stories.
extension Edit {
    func queue(_ row: ReviewRow) throws {
        try remove(row)
        try connection.execute(
            "INSERT INTO review_rows VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row.storyID, row.placeID,
            row.state.rawValue,
            row.doubt.rawValue, row.subject, row.address, row.place, row.given?.latitude, row.given?.longitude,
            row.fix?.latitude,
            row.fix?.longitude, row.file, row.line, row.publishes ? 1 : 0, revision())
    }

    func remove(_ row: ReviewRow) throws {
        let own = "FROM review_rows WHERE story_id = ? AND place_id = ?"
        let kept = "INSERT INTO review_history SELECT \(ReviewRow.columns), batch, ? \(own) ON CONFLICT DO NOTHING"
        try connection.execute(kept, revision(), row.storyID, row.placeID)
        try connection.execute("DELETE \(own)", row.storyID, row.placeID)
    }

    func settle(_ row: ReviewRow, as state: ReviewRow.State, at point: Coordinate? = nil) throws {
        var settled = row
        (settled.state, settled.fix) = (state, point)
        try queue(settled)
    }

    /// Puts a row's place on the map. It joins the baseline too, so that importing the row again changes nothing.
    ///
    /// - Parameter state: Nil if the geocoder found it, and no person.
    /// - Returns: Why its story was not published, if it was to be.
    @discardableResult
    func place(_ row: ReviewRow, at point: Coordinate, as state: ReviewRow.State?, publishing: Bool = false) throws
        -> String?
    {
        guard let record = try connection.story(row.storyID) else { return nil }
        var (story, baseline, origin) = (try record.story, try record.baseline, record.origin)
        let place = try row.place(at: point)
        var safeguards = record.safeguards
        let isByPerson = state != nil
        if isByPerson { safeguards.removedPlaces.remove(place.id) }
        let wasDecided =
            safeguards.removedPlaces.contains(place.id) || Merge.isMoved(place.id, in: story, from: baseline)
        if isByPerson || !wasDecided {
            // Only the ground is the row's to give. Its text may be older than an editor's.
            let removedWords = safeguards.removedWords
            let hasRemovedWords = Place.mergeableFields.contains { $0.hasAny(of: removedWords, in: place) }
            var placed = story.places.byID[place.id] ?? (hasRemovedWords ? place.withoutText : place)
            placed.area = place.area
            story.set(placed)
        }
        baseline.set(place)
        origin.baseline = baseline.json.line
        let publishes = record.status == .draft && (row.publishes || publishing)
        // Placing a row says where its story is. It is no decision to overrule what the gate objects to.
        let result = try write(
            story, as: publishes ? .published : nil, by: .automatic, over: record, origin: origin,
            safeguards: safeguards)
        if let state { try settle(row, as: state, at: point) } else { try remove(row) }
        return result.objection
    }

    /// Places the rows that waited for an answer, or says why they need a person.
    func apply(_ lookup: Lookup, to subject: String, in neighborhood: Neighborhood) throws {
        for row in try connection.openRows(about: subject) where row.doubt == .waiting {
            var verdict = lookup.verdict(in: neighborhood)
            do {
                if case .found(let point) = verdict { try place(row, at: point, as: nil) }
            } catch is FieldError {
                // Its story has no room for it, which a person will be told on trying.
                verdict = .doubtful(.severalMatches)
            }
            guard case .doubtful(let doubt) = verdict else { continue }
            try connection.execute(
                "UPDATE review_rows SET doubt = ? WHERE story_id = ? AND place_id = ?", doubt.rawValue, row.storyID,
                row.placeID)
        }
    }

    /// For an undo.
    ///
    /// - Parameter changedSince: Stories of that change whose later changes are taken back too.
    func restoreQueue(toBefore revision: Int, changedSince: [String]) throws {
        let touched = try connection.rows(
            "SELECT story_id FROM review_rows WHERE batch = ? UNION SELECT story_id FROM review_history WHERE revision = ? OR batch = ?",
            [revision, revision, revision]
        ) { $0.text(0) }
        var waiting: [String: String] = [:]
        for id in Set(touched + changedSince) {
            // Every change replaces a row, so what was there is what came before and went after.
            let earlier = try connection.rows(
                "SELECT \(ReviewRow.columns) FROM review_history WHERE story_id = ? AND revision >= ? AND batch < ?",
                [id, revision, revision], as: ReviewRow.init)
            let later = try connection.rows(
                "SELECT \(ReviewRow.columns) FROM review_rows WHERE story_id = ? AND batch >= ?", [id, revision],
                as: ReviewRow.init)
            try later.forEach(remove)
            try earlier.forEach(queue)
            for row in earlier where row.doubt == .waiting { waiting[row.subject] = row.address }
        }
        try connection.execute(
            "DELETE FROM geocodes WHERE result IS NULL AND subject NOT IN (SELECT subject FROM review_rows)")
        let neighborhood = try connection.neighborhood(connection.settings())
        for (subject, line) in waiting {
            if let lookup = try connection.lookup(of: subject) {
                try apply(lookup, to: subject, in: neighborhood)
            } else if let address = Address(street: line) {
                try connection.queue(address, as: subject, isRoutine: false, at: now)
            }
        }
    }
}

extension Story {
    /// Adds the place, or replaces the one with its id.
    mutating func set(_ place: Place) {
        if let index = places.firstIndex(where: { $0.id == place.id }) {
            places[index] = place
        } else {
            places.append(place)
        }
    }
}
