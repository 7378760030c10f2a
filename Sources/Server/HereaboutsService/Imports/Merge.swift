import Foundation
import HereaboutsGeo
import HereaboutsImport
import HereaboutsModel

/// Brings a story's corrections in from its source without losing what an editor did, by comparing both with what the
/// source said last time.
///
/// Where both have changed a field, the editor's value stays and the field becomes a conflict. So does a field into
/// which the source puts words that an editor took out.
struct Merge {
    private(set) var story: Story
    /// What the source says now, with whatever other sources said before.
    let baseline: Story
    private(set) var conflicts: [Conflict] = []
    /// Whether the source moved a pin that an editor had moved.
    private(set) var hasKeptPin = false
    private let removedWords: Set<String>
    private let removedPlaces: Set<String>

    /// - Parameters:
    ///   - old: What the source said last time.
    ///   - safeguards: They say what editors are known to have taken out.
    ///   - undecided: Places that the source has but cannot locate just now. They stay as they are.
    init(
        current: Story, baseline old: Story, incoming: ImportedStory, safeguards: Safeguards, undecided: Set<String>,
        sensitiveCategories: CategoryMatcher
    ) {
        story = current
        baseline = Self.newBaseline(after: old, from: incoming, undecided: undecided)
        // The difference also covers edits that were made before removed words were recorded.
        removedWords = safeguards.removedWords.union(current == old ? [] : old.words.subtracting(current.words))
        removedPlaces = safeguards.removedPlaces

        story = merge(Story.mergeableFields, ours: current, was: old, theirs: baseline, placeID: nil)
        // A new category may have a removed name in it. One that is sensitive is still taken, since it holds the story.
        let offered = baseline.categories.filter { [removedWords] category in
            let isNew = !current.categories.contains(category)
            return !isNew || removedWords.isDisjoint(with: category.words) || sensitiveCategories.matches(category)
        }
        story.categories = Self.mergeCategories(ours: current.categories, was: old.categories, theirs: offered)
        story.places = mergePlaces(ours: current.places, was: old.places.byID)
        if incoming.isLocationPrivate { story.places.removeAll { $0.id == current.id } }
    }

    /// The new conflicts, with those of earlier imports that still stand.
    func openConflicts(with earlier: [Conflict]) -> [Conflict] {
        let all = earlier + conflicts.filter { !earlier.contains($0) }
        return all.filter { !$0.isSettled(between: story, and: baseline) }
    }

    /// Whether an editor's start stands against a later one from the source, which is still to come.
    func liftsSourceEmbargo(at now: Date) -> Bool {
        guard let embargo = baseline.schedule.start else { return false }
        return embargo > max(now, story.schedule.start ?? now)
    }

    /// Whether a person put the place where it is.
    static func isMoved(_ id: String, in story: Story, from baseline: Story) -> Bool {
        story.places.first { $0.id == id }.map { baseline.places.first { $0.id == id }?.area.isAt($0.area) != true }
            ?? false
    }

    private mutating func merge<Owner>(
        _ fields: [MergeableField<Owner>], ours: Owner, was: Owner, theirs: Owner, placeID: String?
    ) -> Owner {
        var merged = ours
        for field in fields where !field.isEqual(theirs, was) && !field.isEqual(theirs, ours) {
            let wasEdited = !field.isEqual(ours, was)
            // A word that the editor left in this field, such as a link, may stay there.
            if wasEdited || field.hasAny(of: removedWords.subtracting(field.words(ours)), in: theirs) {
                conflicts.append(Conflict(field: field.name, placeID: placeID))
            } else {
                field.copy(theirs, &merged)
            }
        }
        return merged
    }

    /// Each side's additions and removals count, so that an editor's own category cannot hide a sensitive one.
    private static func mergeCategories(ours: [String], was: [String], theirs: [String]) -> [String] {
        guard ours != was else { return theirs }
        let kept = ours.filter { theirs.contains($0) || !was.contains($0) }
        let added = theirs.filter { !was.contains($0) && !ours.contains($0) }
        return kept.prefix(max(Story.mostCategories - added.count, 0)) + added
    }

    private mutating func mergePlaces(ours: [Place], was: [String: Place]) -> [Place] {
        let theirs = baseline.places.byID
        var places: [Place] = []
        for place in ours {
            guard let earlier = was[place.id] else {
                // The editor added it.
                places.append(place)
                continue
            }
            if let offered = theirs[place.id] {
                places.append(mergePlace(ours: place, was: earlier, theirs: offered))
            } else if !place.area.isAt(earlier.area) {
                // The source has dropped it, but the editor has moved it and so made it her own.
                places.append(place)
            }
        }
        let known = removedPlaces.union(was.keys).union(ours.map(\.id))
        for place in baseline.places where !known.contains(place.id) {
            let bare = place.withoutText
            places.append(merge(Place.mergeableFields, ours: bare, was: bare, theirs: place, placeID: place.id))
        }
        return places
    }

    private mutating func mergePlace(ours: Place, was: Place, theirs: Place) -> Place {
        var merged = merge(Place.mergeableFields, ours: ours, was: was, theirs: theirs, placeID: ours.id)
        if !ours.area.isAt(was.area) {
            if !theirs.area.isAt(was.area), !theirs.area.isAt(ours.area) { hasKeptPin = true }
        } else if ours.area.polygons.isEmpty, theirs.area.polygons.isEmpty {
            merged.area = Area(
                GeoCircle(center: theirs.area.bounds.center, radiusMeters: merged.area.bounds.radiusMeters))
        } else {
            merged.area = theirs.area
        }
        return merged
    }

    private static func newBaseline(after old: Story, from incoming: ImportedStory, undecided: Set<String>) -> Story {
        let speaksFor = { (id: String) in
            !undecided.contains(id)
                && (id == old.id ? incoming.isAuthoritativeForOwnPlace : incoming.isAuthoritativeForOtherPlaces)
        }
        let places = recognizing(incoming.story.places, among: old.places.filter { speaksFor($0.id) })
        let offered = places.byID
        let known = Set(old.places.map(\.id))
        var new = incoming.hasText ? incoming.story : old
        // A file that has no such column lifts no embargo, expiry or sensitive category.
        if incoming.lacksColumn(.start) { new.schedule.start = new.schedule.start ?? old.schedule.start }
        if incoming.lacksColumn(.end) { new.schedule.end = new.schedule.end ?? old.schedule.end }
        if incoming.lacksColumn(.hours), !old.schedule.hours.isEmpty {
            new.schedule.hours = old.schedule.hours
            new.schedule.timeZone = old.schedule.timeZone
        }
        if incoming.lacksColumn(.categories), new.categories.isEmpty { new.categories = old.categories }
        new.places = old.places.compactMap { offered[$0.id] ?? (speaksFor($0.id) ? nil : $0) }
        new.places += places.filter { !known.contains($0.id) }
        return new
    }

    /// An id that was made from a position changes when that is corrected. If as many such places went as came, they are
    /// the same ones.
    private static func recognizing(_ places: [Place], among earlier: [Place]) -> [Place] {
        let (had, has) = (Set(earlier.map(\.id)), Set(places.map(\.id)))
        let gone = earlier.filter { $0.hasDerivedID && !has.contains($0.id) }
        let come = places.indices.filter { places[$0].hasDerivedID && !had.contains(places[$0].id) }
        guard gone.count == come.count else { return places }
        var places = places
        for (index, old) in zip(come, gone) { places[index].id = old.id }
        return places
    }
}

extension Place {
    /// Whether its row had no id, so that one was made from its position or address.
    var hasDerivedID: Bool { id.hasPrefix("p-") }
}

extension Area {
    /// A circle of another size has not moved.
    fileprivate func isAt(_ other: Area) -> Bool { polygons == other.polygons && bounds.center == other.bounds.center }
}
