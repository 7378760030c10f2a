import HereaboutsGeo
import HereaboutsImport
import HereaboutsModel

/// Brings a story's corrections in from its source without losing what an editor did, by comparing both with what the
/// source said last time.
package struct Merge {
    package private(set) var story: Story
    /// What the source says now, with whatever other sources said before.
    package private(set) var baseline: Story
    /// Whether the source moved a pin that an editor had moved.
    private(set) var hasKeptPin = false

    /// - Parameter undecided: Places that the source has but cannot locate just now. They stay as they are.
    package init(current: Story, baseline old: Story, incoming: ImportedStory, undecided: Set<String> = []) {
        let speaksFor = { (id: String) in
            !undecided.contains(id) && (id == current.id ? incoming.speaksForOwnPlace : incoming.speaksForOtherPlaces)
        }
        let places = Self.recognizing(incoming.story.places, among: old.places.filter { speaksFor($0.id) })
        let (before, offered) = (old.places.byID, places.byID)
        var new = incoming.hasText ? incoming.story : old
        new.places =
            old.places.compactMap { offered[$0.id] ?? (speaksFor($0.id) ? nil : $0) }
            + places.filter { before[$0.id] == nil }
        (story, baseline) = (current, new)

        func take<Value: Equatable>(_ path: WritableKeyPath<Story, Value>) {
            if new[keyPath: path] != old[keyPath: path] { story[keyPath: path] = new[keyPath: path] }
        }
        _ = (
            take(\.title), take(\.blurb), take(\.link), take(\.image), take(\.publisher), take(\.categories),
            take(\.priority), take(\.published)
        )
        _ = (take(\.schedule.start), take(\.schedule.end), take(\.schedule.hours), take(\.schedule.timeZone))

        var hasKeptPin = false
        let (after, held) = (new.places.byID, current.places.byID)
        story.places = current.places.compactMap { place in
            if incoming.isLocationPrivate, place.id == current.id { return nil }
            guard let was = before[place.id] else { return place }
            guard var merged = after[place.id] else { return place.area.isAt(was.area) ? nil : place }
            func keep<Value: Equatable>(_ path: WritableKeyPath<Place, Value>) {
                if merged[keyPath: path] == was[keyPath: path] { merged[keyPath: path] = place[keyPath: path] }
            }
            _ = (keep(\.title), keep(\.blurb), keep(\.image), keep(\.dwell))
            let isMoved = !place.area.isAt(was.area)
            if isMoved, !merged.area.isAt(was.area), !merged.area.isAt(place.area) { hasKeptPin = true }
            if [place, was, merged].allSatisfy(\.area.polygons.isEmpty) {
                let isResized = merged.area.bounds.radiusMeters != was.area.bounds.radiusMeters
                merged.area = Area(
                    GeoCircle(
                        center: (isMoved ? place : merged).area.bounds.center,
                        radiusMeters: (isResized ? merged : place).area.bounds.radiusMeters))
            } else if isMoved {
                merged.area = place.area
            }
            return merged
        }
        self.hasKeptPin = hasKeptPin
        // A place that the editor removed stays removed.
        story.places += new.places.filter { before[$0.id] == nil && held[$0.id] == nil }
    }

    /// Whether a person put the place where it is.
    static func isMoved(_ id: String, in story: Story, from baseline: Story) -> Bool {
        story.places.first { $0.id == id }.map { baseline.places.first { $0.id == id }?.area.isAt($0.area) != true }
            ?? false
    }

    /// An id that was made from a position changes when that is corrected. If as many such places went as came, they are
    /// the same ones.
    private static func recognizing(_ places: [Place], among earlier: [Place]) -> [Place] {
        let (had, has) = (Set(earlier.map(\.id)), Set(places.map(\.id)))
        let gone = earlier.filter { $0.id.hasPrefix("p-") && !has.contains($0.id) }
        let come = places.indices.filter { places[$0].id.hasPrefix("p-") && !had.contains(places[$0].id) }
        guard gone.count == come.count else { return places }
        var places = places
        for (index, old) in zip(come, gone) { places[index].id = old.id }
        return places
    }
}

extension [Place] {
    fileprivate var byID: [String: Place] { Dictionary(map { ($0.id, $0) }) { first, _ in first } }
}

extension Area {
    /// A circle of another size has not moved.
    fileprivate func isAt(_ other: Area) -> Bool { polygons == other.polygons && bounds.center == other.bounds.center }
}
