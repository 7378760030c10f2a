import HereaboutsGeo
import HereaboutsImport
import HereaboutsModel
import HereaboutsText

extension StoryImport {
    /// The places whose location the source once gave and has now blanked, as it would for somebody's home.
    func blankedPlaces(of imported: ImportedStory, earlier: [ReviewRow], _ current: Story?, _ baseline: Story?) -> Set<
        String
    > {
        guard imported.sourceHasLocations, let current, let baseline else { return [] }
        let placedByHand = Set(earlier.filter { $0.fix != nil }.map(\.placeID))
        let blank = imported.pending.filter { $0.doubt == .blank }.map(\.place.id)
        return Set(
            blank.filter { id in
                let isStillThere = current.places.contains { $0.id == id }
                return isStillThere && !placedByHand.contains(id) && !Merge.isMoved(id, in: current, from: baseline)
            })
    }

    /// Moves to the story each pending place that a person or the geocoder has settled, and returns the others.
    ///
    /// - Parameter removed: The ids of places that an editor took out, which are not looked for again.
    func locate(
        _ imported: inout ImportedStory, earlier: [ReviewRow], _ current: Story?, _ baseline: Story?,
        blanked: Set<String>, removed: Set<String>, publishes: Bool
    ) throws
        -> [(row: ReviewRow, address: Address?)]
    {
        let known = Dictionary(earlier.map { ($0.placeID, $0) }) { $1 }
        for (index, place) in imported.story.places.enumerated() {
            if let fix = known[place.id]?.fix, let area = try known[place.id]?.place(at: fix).area {
                imported.story.places[index].area = area
                if fix.distance(to: place.area.bounds.center) > 50, known[place.id]?.given != place.area.bounds.center {
                    imported.note(Self.keptPin)
                }
            }
        }
        var (queue, undecided) = ([(row: ReviewRow, address: Address?)](), [ImportedStory.Pending]())
        for pending in imported.pending {
            var row = ReviewRow(pending, of: imported.story.id, publishes: publishes)
            // A fix was for the address that the row had then.
            let same = known[row.placeID].flatMap { $0.subject == row.subject || row.doubt != .waiting ? $0 : nil }
            var point = try same?.fix ?? pending.address.flatMap { _ in try connection.fix(for: row.subject) }
            switch row.doubt == .waiting ? try connection.lookup(of: row.subject)?.verdict(in: neighborhood) : nil {
            // When a person imports an address again, the geocoder gets another chance at it.
            case .doubtful(.noAnswer) where !isRoutine && same?.state != .dismissed:
                try edit?.connection.askAgain(about: row.subject, at: gate.now)
            case .found(let found): point = point ?? found
            case .doubtful(let doubt): row.doubt = doubt
            case nil: break
            }
            if let point, same?.state != .dismissed {
                imported.story.places.append(try row.place(at: point))
                continue
            }
            undecided.append(pending)
            if removed.contains(row.placeID) {
                report.dismissedRows += 1
                continue
            }
            if let current, let baseline, !blanked.contains(row.placeID) {
                let isCovered =
                    row.doubt == .blank
                    && (row.placeID == current.id
                        ? !current.places.isEmpty : current.places.contains { $0.id == row.placeID })
                if isCovered || Merge.isMoved(row.placeID, in: current, from: baseline) { continue }
            }
            queue.append((row, pending.address))
            guard known[row.placeID].map({ $0.state == .dismissed && $0.saysSame(as: row) }) != true else {
                report.dismissedRows += 1
                continue
            }
            // A row with several points is still one row.
            if !row.placeID.contains("#") {
                if row.doubt == .waiting { report.waitingRows += 1 } else { report.reviewRows += 1 }
            }
            report.problems.append(
                RowProblem(.review, InputError(file: row.file, row: row.line, Self.explanation(of: row))))
        }
        imported.pending = undecided
        return queue
    }

    func requeue(
        _ queue: [(row: ReviewRow, address: Address?)], earlier: [ReviewRow], sparing foreign: Set<String>,
        _ imported: ImportedStory,
        _ old: StoryRecord?
    ) throws {
        guard let edit else { return }
        let (id, known, wanted) = (
            imported.story.id, Dictionary(earlier.map { ($0.placeID, $0) }) { $1 },
            foreign.union(queue.map(\.row.placeID))
        )
        for row in earlier where row.state == .open && !wanted.contains(row.placeID) || old == nil {
            let isOwn = row.placeID == id
            if old == nil
                || (isOwn
                    ? imported.isAuthoritativeForOwnPlace || row.doubt == .blank
                    : imported.isAuthoritativeForOtherPlaces)
            {
                try edit.remove(row)
            }
        }
        // A post that a spreadsheet has given rows to is not blank, however often its feed says so.
        let hasOthers =
            old != nil && !imported.isAuthoritativeForOtherPlaces
            && earlier.contains { $0.placeID != id && $0.state == .open }
        for (row, address) in queue where !(hasOthers && row.doubt == .blank) {
            if old != nil, let same = known[row.placeID], same.saysSame(as: row),
                same.state != .open || same.publishes || !row.publishes
            {
                continue
            }
            if let old { try edit.remember(id, as: old) }
            try edit.queue(row)
            if let address, row.doubt == .waiting {
                try connection.queue(address, as: row.subject, isRoutine: isRoutine, at: edit.now)
            }
        }
    }

    private static func explanation(of row: ReviewRow) -> String {
        guard let given = row.given, row.doubt != .zero else {
            return row.doubt.explanation + (row.address.isEmpty ? "" : ": \(row.address.quoted)")
        }
        let write = { (point: Coordinate) in "\(point.latitude.json.line), \(point.longitude.json.line)" }
        return "\(row.doubt.explanation): \(write(given))"
            + (row.doubt == .swapped ? ". Did you mean \(write(given.swapped))?" : "")
    }
}
