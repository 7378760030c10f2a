import Foundation
import HereaboutsHTTP
import HereaboutsImport
import HereaboutsStore
import HereaboutsText
import Synchronization

/// Works through the addresses that imports have queued. Each answer is stored as it comes, so none is asked for twice.
///
/// An address's subject is its normalised form, by which the queue and the review know it. The pace of requests goes by the
/// real clock, and ages by the site's, which a test can set.
final class GeocodingJob: Sendable {
    private struct State {
        /// No request may start before this. Searches and the queue share it, since a service's limit is on them all.
        var nextRequest = Date.distantPast
        var queueResumes = Date.distantPast
        /// Why the queue is waiting.
        var failure: String?
        /// The service that these are about.
        var service = ""
        var retries = GeocoderRetries()
        /// By subject: when an editor's search last found nothing.
        var misses: [String: Date] = [:]
    }

    /// The queue is in order of time, so an address goes to its back by a moment after the last.
    private static let momentSeconds = 0.001
    private static let missSeconds = 86_400.0
    private static let mostMisses = 10_000

    private let site: Site
    private let state = Mutex(State())

    init(site: Site) {
        self.site = site
    }

    func status(_ connection: Connection) throws -> JSONValue {
        let (failure, resumes) = state.withLock { ($0.failure, $0.queueResumes) }
        return [
            "addresses": try connection.number("SELECT COUNT(*) FROM \(Self.waiting)"), "failure": failure,
            "resumes": failure == nil ? nil : resumes,
        ]
    }

    func work(while isWanted: () -> Bool) throws {
        while isWanted(), try workOnce() {}
    }

    func search(_ address: Address) throws -> [Candidate] {
        let (settings, fix, known) = try site.database.read {
            (try $0.settings(), try $0.fix(for: address.key), try $0.lookup(of: address.key))
        }
        let remembered =
            (fix.map { [Candidate(point: $0, label: address.line + " (placed by hand)")] } ?? [])
            + (known?.candidates ?? [])
        if !remembered.isEmpty { return remembered }
        guard let geocoder = settings.chosenGeocoder else {
            throw HTTPError(
                409, "no_geocoder",
                "no geocoder has been chosen in the settings. Coordinates still work, such as 39.95, -75.16")
        }
        let missedAt = state.withLock { state in
            Self.reset(&state, unlessFor: settings)
            return state.misses[address.key]
        }
        if let missedAt, site.now().since(missedAt) < Self.missSeconds { return [] }
        guard try !settings.usesPublicNominatim || site.database.holdsLease(on: "geocode") else {
            throw HTTPError(
                503, "busy", "the public Nominatim server allows one machine, and another node is using it. Try again")
        }
        guard takeTurn(of: geocoder, within: 5) else {
            throw HTTPError(503, "busy", "the geocoder is busy. Try again shortly")
        }
        let lookup: Lookup
        do throws(GeocoderError) {
            lookup = try geocoder.search(address.completed(with: settings.homeName))
        } catch {
            if let rest = error.restSeconds { pause(for: rest, after: error) }
            throw HTTPError(502, "geocoder_failed", "the geocoder failed: \(error.cause)")
        }
        if let doubt = lookup.doubt {
            throw FieldError(doubt.explanation.replacing("its address", with: "this"), field: "query")
        }
        if lookup.candidates.isEmpty {
            state.withLock { state in
                if state.misses.count >= Self.mostMisses { state.misses = [:] }
                state.misses[address.key] = site.now()
            }
        }
        if known == nil, !lookup.candidates.isEmpty {
            _ = try? site.database.write {
                try $0.execute(
                    "INSERT INTO geocodes VALUES (?, ?, 0, 0, ?) ON CONFLICT DO NOTHING", address.key,
                    address.json.line, lookup.json.line)
            }
        }
        return lookup.candidates
    }

    private static let waiting = """
        geocodes WHERE result IS NULL
        AND EXISTS (SELECT 1 FROM \(ReviewRow.open) AND review_rows.subject = geocodes.subject)
        """

    /// Returns whether there may be more to do at once.
    private func workOnce() throws -> Bool {
        guard try site.database.read({ try $0.number("SELECT 1 FROM geocodes WHERE result IS NULL LIMIT 1") }) > 0,
            try site.database.holdsLease(on: "geocode")
        else { return false }
        let settings = try site.database.read { try $0.settings() }
        let mayGo = state.withLock { state in
            Self.reset(&state, unlessFor: settings)
            return state.queueResumes <= Date()
        }
        guard let geocoder = settings.chosenGeocoder, mayGo else { return false }
        let batch = try site.database.read {
            try $0.rows(
                "SELECT subject, address, is_routine, queued FROM \(Self.waiting) ORDER BY queued LIMIT ?",
                [min(geocoder.batchSize, state.withLock { $0.retries.batchLimit })]
            ) {
                (
                    subject: $0.text(0), address: Address(stored: $0.text(1)),
                    isRoutine: $0.int(2) != 0 || site.now().timeIntervalSince1970 - ($0.double(3) ?? 0) > 86_400
                )
            }
        }
        guard !batch.isEmpty, takeTurn(of: geocoder, within: 1) else { return false }
        let asked = batch.compactMap { entry in
            entry.address.map { (subject: entry.subject, address: $0.completed(with: settings.homeName)) }
        }
        let answers: [Lookup?]
        do throws(GeocoderError) {
            answers = asked.isEmpty ? [] : try geocoder.look(up: asked.map(\.address))
        } catch {
            return try handle(error, of: batch.map(\.subject), settings)
        }
        let rest = batch[0].isRoutine ? geocoder.pause(isRoutine: true) : 0
        let missing = zip(asked, answers).filter { $1 == nil }.map(\.0.subject)
        let exhausted = state.withLock { state in
            state.failure = nil
            state.queueResumes = Date() + rest
            return state.retries.recordAnswer(toBatchOf: asked.count, leavingOut: missing)
        }
        let answered = zip(asked, answers).compactMap { entry, lookup in
            lookup.map { (subject: entry.subject, lookup: $0) }
        }
        let unreadable = batch.filter { $0.address == nil }.map { (subject: $0.subject, lookup: Lookup()) }
        keep(answered + unreadable, settings)
        try moveToBack(missing)
        giveUp(on: exhausted, settings)
        return true
    }

    private static func reset(_ state: inout State, unlessFor settings: SiteSettings) {
        let service = "\(settings.geocoder) \(settings.geocoderURL)"
        if state.service != service { state = State(nextRequest: min(state.nextRequest, Date() + 1), service: service) }
    }

    /// Returns whether the queue may go on at once.
    private func handle(_ error: GeocoderError, of subjects: [String], _ settings: SiteSettings) throws -> Bool {
        let (waitSeconds, exhausted) = state.withLock { $0.retries.recordFailure(error, of: subjects) }
        if waitSeconds > 0 { pause(for: waitSeconds, after: error) }
        if error.restSeconds == nil, subjects.count == 1 { try moveToBack(subjects) }
        giveUp(on: exhausted, settings)
        return waitSeconds == 0
    }

    /// Sends addresses to review.
    private func giveUp(on subjects: [String], _ settings: SiteSettings) {
        guard !subjects.isEmpty else { return }
        keep(subjects.map { ($0, Lookup(doubt: .noAnswer)) }, settings)
    }

    private func moveToBack(_ subjects: [String]) throws {
        guard !subjects.isEmpty else { return }
        try site.database.write { connection in
            let last = try connection.rows("SELECT MAX(queued) FROM geocodes WHERE result IS NULL") {
                $0.double(0) ?? 0
            }
            for subject in subjects {
                try connection.execute(
                    "UPDATE geocodes SET queued = ? WHERE subject = ?", (last.first ?? 0) + Self.momentSeconds, subject)
            }
        }
    }

    /// An answer has been paid for, so it waits for the database as long as an import may hold that.
    private func keep(_ answers: [(subject: String, lookup: Lookup)], _ settings: SiteSettings) {
        for _ in 0..<60 {
            do {
                // Nobody waits for this write, so the next refresh can show it along with its neighbours.
                let label = Change.Label(.geocode, "Found the address", by: "the geocoder")
                return try site.database.edit(at: site.now(), as: label) {
                    try keep(answers, settings, $0)
                }
            } catch let error as StoreError where error.isTransient {
                Thread.sleep(forTimeInterval: 1)
            } catch {
                return pause(for: 60, after: GeocoderError(cause: "its answer could not be stored"))
            }
        }
    }

    private func keep(_ answers: [(subject: String, lookup: Lookup)], _ settings: SiteSettings, _ edit: Edit) throws {
        let neighborhood = try edit.connection.neighborhood(settings)
        for (subject, lookup) in answers {
            try edit.connection.execute("UPDATE geocodes SET result = ? WHERE subject = ?", lookup.json.line, subject)
            try edit.apply(lookup, to: subject, in: neighborhood)
        }
    }

    /// Waits for the next free moment, unless that is too far off.
    private func takeTurn(of geocoder: any Geocoder, within seconds: TimeInterval) -> Bool {
        let pause = geocoder.pause(isRoutine: false)
        let wait = state.withLock { state -> TimeInterval? in
            let start = max(state.nextRequest, Date())
            guard start.timeIntervalSinceNow <= seconds else { return nil }
            state.nextRequest = start + pause
            return start.timeIntervalSinceNow
        }
        if let wait, wait > 0 { Thread.sleep(forTimeInterval: wait) }
        return wait != nil
    }

    private func pause(for seconds: TimeInterval, after error: GeocoderError) {
        state.withLock { state in
            state.failure = error.cause
            state.queueResumes = Date() + seconds
            // A service that asks for a rest gets one from searches too.
            if error.restSeconds != nil { state.nextRequest = max(state.nextRequest, state.queueResumes) }
        }
    }
}
