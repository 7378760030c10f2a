import Foundation
import HereaboutsEngine
import HereaboutsGeo
import HereaboutsModel
import HereaboutsText
import HereaboutsWire

/// Keeps the places round the phone on its disk and in its memory.
///
/// It works only while the app is awake for some other reason, and downloads in rounds, since waking the radio once costs
/// more than many requests do. ``CatalogLayout`` says what a round asks for.
package final class PlaceSync {
    /// A day rides out a flight or an outage, and is the longest that a withdrawn story can still alert.
    package static let defaultOfflineSeconds = 24 * 3600.0
    private static let freshSeconds = 3 * 3600.0
    /// Deals come and go by the minute, and a push that says so may be lost.
    private static let dealsFreshSeconds = 300.0
    private static let browsingFreshSeconds = 60.0
    /// A round that ended this lately belongs to the present wake-up, so an alert waits for no other.
    private static let wakeUpSeconds = 60.0

    /// How long stories stay in use while they cannot be checked.
    package var offlineSeconds = defaultOfflineSeconds
    /// For a GeoJSON file's dates that give none.
    package var zone = TimeZone.gmt
    /// Why the last round failed, or nil if it did not.
    package private(set) var failure: String? {
        get { shelf.index.failure }
        set { shelf.index.failure = newValue }
    }
    /// Whether any stories, or the news that there are none, are held.
    var holdsAnything: Bool { shelf.index.entries.contains { $0.key != Resource.config.name && $0.value.hasArrived } }
    var hasConfig: Bool { shelf.index.entries[Resource.config.name]?.hasArrived == true }
    private(set) lazy var config = storedConfig()
    /// A round is under way.
    var isBusy: Bool { round != nil }
    /// Told when the host has answered, and the rest of the round is about to be asked for.
    var didReachHost: () -> Void = {}
    var didEndRound: () -> Void = {}
    /// When a push last said that there are new deals.
    var announcedAt = Date.distantPast
    /// Counts the downloads that brought something new.
    private(set) var novelties = 0

    private let source: Source
    private let network: any NetworkPort
    private let openShelf: () -> Shelf
    private let jitter: () -> Double
    private var loaded: [Resource: [Story]] = [:]
    private var round: UUID?
    private var dealsTriedAt = Date.distantPast
    /// When the last full round began, if it has ended, well or not.
    private var lastRoundAt = Date.distantPast
    private var waiting: [() -> Void] = []
    /// Not before the first unlock, when the cache would look empty.
    private lazy var shelf = openShelf()

    /// - Parameter jitter: Gives numbers from 0 to 1, so that phones do not all come back at once.
    package init(
        source: Source, network: any NetworkPort, cache: any CachePort, limitBytes: Int = 32 << 20,
        jitter: @escaping () -> Double = { .random(in: 0...1) }
    ) {
        (self.source, self.network, self.jitter) = (source, network, jitter)
        openShelf = { Shelf(cache: cache, source: source, limitBytes: limitBytes) }
    }

    /// Reads from the disk what is in sight of a point. Nil if that is in memory already.
    func library(round point: Coordinate?) -> Library? {
        let needed = layout.needed(round: point)
        guard needed.contains(where: { loaded[$0] == nil }) else { return nil }
        loaded = read(needed)
        return Library(merged(loaded, inOrder: needed), sightMeters: layout.sightMeters)
    }

    /// Starts a round if something in sight is missing or due.
    ///
    /// - Parameter heading: Given if the phone will soon reach the next tile that way.
    func refresh(at point: Coordinate, heading: Double?, now: Date) {
        guard !Self.isAhead(shelf.index.retryAt, of: now) else { return }
        let isAnyDue = layout.needed(round: point).contains {
            !Self.isAhead(shelf.index.entries[$0.name]?.due, of: now)
        }
        if isAnyDue { startRound(at: point, heading: heading, now: now) }
    }

    /// Whether what is in memory is overdue, and this wake-up has not yet tried to bring it up to date.
    func needsRoundBeforeAlert(at now: Date) -> Bool {
        guard abs(now.since(lastRoundAt)) > Self.wakeUpSeconds else { return false }
        return loaded.keys.contains { resource in
            guard let entry = shelf.index.entries[resource.name] else { return true }
            return entry.failures > 0 || !Self.isAhead(entry.due, of: now)
        }
    }

    /// Starts a round whatever the back-off, unless one is under way.
    func startRound(at point: Coordinate, heading: Double?, now: Date) {
        guard round == nil else { return }
        // The round counts as failed until it ends well, in case the app is suspended or killed during it.
        (shelf.index.failures, shelf.index.retryAt) = backOff(after: shelf.index.failures, at: now)
        shelf.save()
        round = UUID()
        failure = nil
        // The config says what else to ask for, and a host that cannot give it is not to be believed.
        fetch([layout.first], wanted: layout.wanted(round: point, heading: heading), now: now) { [weak self] in
            guard let self else { return }
            guard failure == nil else { return endFullRound(hasHost: false, begunAt: now) }
            didReachHost()
            let wanted = layout.wanted(round: point, heading: heading)
            let stale = wanted.filter { $0 != layout.first && isWorthFetching($0, at: now) }
            fetch(stale.sorted { $0.name < $1.name }, wanted: wanted, now: now) { [weak self] in
                self?.endFullRound(hasHost: true, begunAt: now)
            }
        }
    }

    /// For when the app is about to be suspended with no answer. The phone then counts as offline.
    func giveUpRound(at now: Date) {
        lastRoundAt = now
        dropWhatIsTooOld(at: now)
        shelf.save()
        cancel()
    }

    /// Fetches only the file that has the deals at a point, unless it was fetched lately, and since any push.
    func refreshDeals(at point: Coordinate, now: Date) {
        guard round == nil, let resource = layout.resourceWithDeals(at: point),
            let entry = shelf.index.entries[resource.name]
        else { return }
        let lastTried = max(entry.checked, dealsTriedAt)
        guard lastTried < announcedAt || abs(now.since(lastTried)) > Self.dealsFreshSeconds else { return }
        round = UUID()
        failure = nil
        dealsTriedAt = now
        didReachHost()
        fetch([resource], wanted: layout.needed(round: point), now: now) { [weak self] in
            guard let self else { return }
            // The file may be gone because the catalogue is now laid out in another way, which the config would say.
            if failure != nil { shelf.index.entries[Resource.config.name]?.due = .distantPast }
            let newlyCovered = [layout.resourceWithDeals(at: point)].compactMap { $0 }.filter { $0 != resource }
            fetch(newlyCovered, wanted: layout.needed(round: point), now: now) { [weak self] in self?.endRound() }
        }
    }

    /// Gives what is in sight of any point, for a reader who is looking and so wants it fresh.
    func browse(round point: Coordinate, now: Date, then finish: @escaping ([Story]) -> Void) {
        whenIdle { [self] in
            expire(checkedBefore: now - Self.browsingFreshSeconds)
            refresh(at: point, heading: nil, now: now)
            whenIdle { [self] in
                let needed = layout.needed(round: point)
                finish(merged(read(needed), inOrder: needed))
            }
        }
    }

    /// Whether a story that the reader has seen is known to be public no longer.
    func isGone(_ story: Story) -> Bool {
        if config.hasTakenDown(story: story.id) { return true }
        guard let point = story.places.first?.area.bounds.center else { return false }
        guard let resource = layout.resourceWithStories(at: point) else { return true }
        guard shelf.index.entries[resource.name]?.hasArrived == true, let stories = loaded[resource] else {
            return false
        }
        return !stories.contains { $0.id == story.id }
    }

    /// Makes downloads due, and ends any back-off.
    func expire(checkedBefore time: Date) {
        shelf.index.retryAt = nil
        for (name, entry) in shelf.index.entries where entry.checked < time {
            shelf.index.entries[name]?.due = .distantPast
        }
    }

    /// The hosted file as it is held, with what was left out of it.
    var hostedList: PlaceList? { shelf.read(.places) { try PlaceList(geoJSON: $0, name: source.fileName, zone: zone) } }

    /// Replies that are still to come will be ignored.
    func cancel() {
        round = nil
        resumeWaiting()
    }

    private var layout: CatalogLayout { CatalogLayout(source, config) }

    /// Whether a time is still to come. One far ahead means that the clock has jumped back, and does not count.
    private static func isAhead(_ time: Date?, of now: Date) -> Bool {
        guard let time else { return false }
        return (0..<2 * freshSeconds).contains(time.since(now))
    }

    /// What is half way to being due goes along with a round, which saves another later.
    private func isWorthFetching(_ resource: Resource, at now: Date) -> Bool {
        let halfWay = shelf.index.entries[resource.name]?.due.addingTimeInterval(-Self.freshSeconds / 2)
        return !Self.isAhead(halfWay, of: now)
    }

    private func storedConfig() -> PublisherConfig {
        shelf.read(.config) { try PublisherConfig(JSONValue($0)) } ?? PublisherConfig()
    }

    private func whenIdle(_ work: @escaping () -> Void) {
        if isBusy { waiting.append(work) } else { work() }
    }

    private func resumeWaiting() {
        while !isBusy, !waiting.isEmpty { waiting.removeFirst()() }
    }

    private func read(_ resources: [Resource]) -> [Resource: [Story]] {
        resources.reduce(into: [:]) { stories, resource in
            stories[resource] =
                loaded[resource]
                ?? (resource == .config
                    ? nil : shelf.read(resource) { try Fetch.stories(in: $0, of: resource, zone: zone) }) ?? []
        }
    }

    /// A story that is in two tiles takes its text from the one that was checked last.
    private func merged(_ parts: [Resource: [Story]], inOrder order: [Resource]) -> [Story] {
        let checked = { [shelf] (resource: Resource) in shelf.index.entries[resource.name]?.checked ?? .distantPast }
        let stories = TilePage.merge(order.sorted { checked($0) > checked($1) }.flatMap { parts[$0] ?? [] })
        return stories.filter { !config.hasTakenDown(story: $0.id) }
    }

    private func backOff(after failures: Int, at now: Date) -> (Int, Date) {
        let count = min(max(failures, 0), 6) + 1
        return (count, now + 30 * pow(2, Double(count)) * (0.75 + jitter() / 2))
    }

    private func endFullRound(hasHost: Bool, begunAt start: Date) {
        lastRoundAt = start
        if hasHost { (shelf.index.failures, shelf.index.retryAt) = (0, nil) }
        if failure != nil { dropWhatIsTooOld(at: start) }
        endRound()
    }

    private func dropWhatIsTooOld(at now: Date) {
        if shelf.removeStories(olderThan: offlineSeconds, at: now) { loaded = [:] }
    }

    private func endRound() {
        round = nil
        shelf.save()
        didEndRound()
        resumeWaiting()
    }

    private func fetch(_ resources: [Resource], wanted: [Resource], now: Date, then finish: @escaping () -> Void) {
        guard !resources.isEmpty else { return finish() }
        var left = resources.count
        for resource in resources {
            let fetch = Fetch(
                resource: resource, source: source, network: network, limitBytes: shelf.limitBytes,
                mayLackTiles: layout.mayLackTiles)
            fetch.start(etag: shelf.index.entries[resource.name]?.etag) { [weak self, round] outcome in
                guard let self, self.round == round else { return }
                keep(outcome, of: resource, wanted: wanted, now: now)
                left -= 1
                if left == 0 { finish() }
            }
        }
    }

    private func keep(_ outcome: Fetch.Outcome, of resource: Resource, wanted: [Resource], now: Date) {
        let due = now + Self.freshSeconds * (0.75 + jitter() / 2)
        switch outcome {
        case .failed(let cause): fail(resource, because: cause, at: now)
        case .unchanged:
            shelf.index.entries[resource.name]?.checked = now
            shelf.index.entries[resource.name]?.due = due
            shelf.index.entries[resource.name]?.failures = 0
        case .fresh(let data, let etag):
            let entry = Shelf.Entry(etag: etag, bytes: data.count, checked: now, due: due)
            guard shelf.put(data, as: resource, entry, wanted: wanted) else {
                fail(resource, because: "the cache cannot be written", at: now)
                return
            }
            if resource == .config { config = storedConfig() }
            if !data.isEmpty || loaded[resource]?.isEmpty == false {
                (loaded[resource], novelties) = (nil, novelties + 1)
            }
        }
        shelf.save()
    }

    /// A tile backs off by itself, so that one bad tile does not hold up the others.
    private func fail(_ resource: Resource, because cause: String, at now: Date) {
        failure = cause
        guard resource != layout.first else { return }
        var entry = shelf.index.entries[resource.name] ?? Shelf.Entry(bytes: 0, checked: .distantPast, due: now)
        (entry.failures, entry.due) = backOff(after: entry.failures, at: now)
        shelf.index.entries[resource.name] = entry
    }
}
