import Foundation
import HereaboutsEngine
import HereaboutsGeo
import HereaboutsModel

/// Keeps the places round the phone on its disk and in its memory.
///
/// It works only while the app is awake for some other reason, and downloads in rounds, since waking the radio once costs
/// more than many requests do. Which tiles a round asks for depends on the tile that the phone is in and the one that it
/// is heading for, never on where in the tile it is.
package final class PlaceSync {
    /// Every place this near is in memory, so no region may be planned further off.
    package static let sightMeters = 5000.0
    /// From the middle of a tile, this holds all that is in sight from its corners.
    private static let neighborhoodMeters = 10_000.0
    private static let freshSeconds = 3 * 3600.0
    /// Deals come and go by the minute, and a push that says so may be lost.
    private static let dealsFreshSeconds = 300.0
    private static let browsingFreshSeconds = 60.0

    /// Why the last round failed, or nil if it did not.
    package private(set) var failure: String? {
        get { shelf.index.failure }
        set { shelf.index.failure = newValue }
    }
    /// Whether anything has ever arrived.
    var holdsAnything: Bool { shelf.index.entries.values.contains { $0.checked > .distantPast } }
    private(set) var config = PublisherConfig()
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
    private var triedAt = Date.distantPast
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
        let needed = needed(round: point)
        guard needed.contains(where: { loaded[$0] == nil }) else { return nil }
        if loaded[.config] == nil {
            config = shelf.read(.config) { try PublisherConfig(JSONValue($0)) } ?? PublisherConfig()
        }
        loaded = read(needed)
        return Library(merged(loaded, inOrder: needed), sightMeters: needed == [.places] ? .infinity : Self.sightMeters)
    }

    /// Starts a round if something in sight is missing or due.
    ///
    /// - Parameter heading: Given if the phone will soon reach the next tile that way.
    func refresh(at point: Coordinate, heading: Double?, now: Date) {
        let needed = needed(round: point)
        // A time far ahead means that the clock has jumped back.
        let isWaiting = { (time: Date?) in time.map { (0..<2 * Self.freshSeconds).contains($0.since(now)) } ?? false }
        guard round == nil, !isWaiting(shelf.index.retryAt),
            !needed.allSatisfy({ isWaiting(shelf.index.entries[$0.name]?.due) })
        else { return }
        let others = neighborhood(of: point, heading: heading)
        let wanted = needed + others.filter { !needed.contains($0) }
        // What is half way to being due goes along too, which saves a round later.
        let stale = wanted.filter {
            !isWaiting(shelf.index.entries[$0.name]?.due.addingTimeInterval(-Self.freshSeconds / 2))
        }

        // The round counts as failed until it ends well, in case the app is suspended or killed during it.
        (shelf.index.failures, shelf.index.retryAt) = backOff(after: shelf.index.failures, at: now)
        shelf.save()
        (round, failure) = (UUID(), nil)
        // A host that cannot give the config is not to be believed when it says that a tile is empty.
        let first = needed == [.places] ? Resource.places : .config
        fetch([first], wanted: wanted, now: now) { [weak self] in
            guard let self else { return }
            let hasHost = failure == nil
            if hasHost { didReachHost() }
            fetch(
                hasHost ? stale.filter { $0 != first }.sorted { $0.name < $1.name } : [], wanted: wanted,
                now: now
            ) { [weak self] in
                self?.endRound(hasHost: hasHost)
            }
        }
    }

    /// Starts a round of one request, unless the tile was fetched lately, and since any push. The server knows the tile of an
    /// install that takes deals, so this tells it nothing more.
    func refreshOwnTile(at point: Coordinate, now: Date) {
        guard round == nil, case .tiles = source, let tile = Tile(containing: point).map(Resource.tile),
            let entry = shelf.index.entries[tile.name]
        else { return }
        let isAnnounced = entry.checked < announcedAt && triedAt < announcedAt
        guard isAnnounced || abs(now.since(max(entry.checked, triedAt))) > Self.dealsFreshSeconds else { return }
        (round, failure, triedAt) = (UUID(), nil, now)
        didReachHost()
        fetch([tile], wanted: needed(round: point), now: now) { [weak self] in self?.endRound(hasHost: false) }
    }

    /// Gives what is in sight of any point, for a reader who is looking and so wants it fresh.
    func browse(round point: Coordinate, now: Date, then finish: @escaping ([Story]) -> Void) {
        whenIdle { [self] in
            expire(checkedBefore: now - Self.browsingFreshSeconds)
            refresh(at: point, heading: nil, now: now)
            whenIdle { [self] in finish(merged(read(needed(round: point)), inOrder: needed(round: point))) }
        }
    }

    /// Makes downloads due, and ends any back-off.
    func expire(checkedBefore time: Date) {
        shelf.index.retryAt = nil
        for (name, entry) in shelf.index.entries where entry.checked < time {
            shelf.index.entries[name]?.due = .distantPast
        }
    }

    /// The hosted file as it is held, with what was left out of it.
    var hostedList: PlaceList? { shelf.read(.places) { try PlaceList(geoJSON: $0, name: source.fileName) } }

    /// Replies that are still to come will be ignored.
    func cancel() {
        round = nil
        resumeWaiting()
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
                ?? (resource == .config ? nil : shelf.read(resource) { try Fetch.stories(in: $0, of: resource) }) ?? []
        }
    }

    /// A story that is in two tiles takes its text from the one that was checked last.
    private func merged(_ parts: [Resource: [Story]], inOrder order: [Resource]) -> [Story] {
        let checked = { [shelf] (resource: Resource) in shelf.index.entries[resource.name]?.checked ?? .distantPast }
        return TilePage.merge(order.sorted { checked($0) > checked($1) }.flatMap { parts[$0] ?? [] })
    }

    private func backOff(after failures: Int, at now: Date) -> (Int, Date) {
        let count = min(max(failures, 0), 6) + 1
        return (count, now + 30 * pow(2, Double(count)) * (0.75 + jitter() / 2))
    }

    private func endRound(hasHost: Bool) {
        round = nil
        if hasHost { (shelf.index.failures, shelf.index.retryAt) = (0, nil) }
        shelf.save()
        didEndRound()
        resumeWaiting()
    }

    private func fetch(_ resources: [Resource], wanted: [Resource], now: Date, then finish: @escaping () -> Void) {
        guard !resources.isEmpty else { return finish() }
        var left = resources.count
        for resource in resources {
            let fetch = Fetch(resource: resource, source: source, network: network, limitBytes: shelf.limitBytes)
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
            if !data.isEmpty || loaded[resource]?.isEmpty == false {
                (loaded[resource], novelties) = (nil, novelties + 1)
            }
        }
        shelf.save()
    }

    /// A tile backs off by itself, so that one bad tile does not hold up the others.
    private func fail(_ resource: Resource, because cause: String, at now: Date) {
        failure = cause
        guard case .tile = resource else { return }
        var entry = shelf.index.entries[resource.name] ?? Shelf.Entry(bytes: 0, checked: .distantPast, due: now)
        (entry.failures, entry.due) = backOff(after: entry.failures, at: now)
        shelf.index.entries[resource.name] = entry
    }

    /// The most needed first.
    private func needed(round point: Coordinate?) -> [Resource] {
        guard case .tiles = source else { return [.places] }
        guard let point else { return [.config] }
        let tiles = Tile.touching(Area(GeoCircle(center: point, radiusMeters: Self.sightMeters)))
        return [.config]
            + tiles.sorted { $0.middle.distance(to: point) < $1.middle.distance(to: point) }.map(Resource.tile)
    }

    private func neighborhood(of point: Coordinate, heading: Double?) -> [Resource] {
        guard case .tiles = source, let middle = Tile(containing: point)?.middle else { return [] }
        let next = heading.flatMap { Tile(containing: middle.moved(meters: 7000, bearing: $0))?.middle }
        let tiles = [middle, next].compactMap { $0 }.flatMap {
            Tile.touching(Area(GeoCircle(center: $0, radiusMeters: Self.neighborhoodMeters)))
        }
        return Set(tiles).sorted().map(Resource.tile)
    }
}
