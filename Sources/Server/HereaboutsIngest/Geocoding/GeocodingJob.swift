import Foundation
import HereaboutsImport
import HereaboutsSite
import HereaboutsStore
import HereaboutsStories
import HereaboutsText

/// Looks up the addresses that imports have queued, and places the imported rows that were waiting for a position. A
/// background job calls ``processQueue(while:)``.
///
/// Each answer is stored as it comes, so no address is asked about twice. An address is known by its subject, which is
/// its normalised form.
package struct GeocodingJob: Sendable {
    /// Of several servers that share a database, only the one that holds the lease of this name works on the queue.
    static let leaseName = "geocode"

    /// Requests to the geocoder are spaced out. If the next may not be made within this time, the job stops until it is
    /// next called.
    private static let longestWaitForTurnSeconds = 1.0
    /// An answer has used up a request of the geocoder's allowance, and should not be lost because the database is
    /// busy. An import may hold the database for a minute, so storing is tried this many times, with a second's pause
    /// after each.
    private static let mostTriesToStore = 60
    /// How long the queue waits if storing fails with an error that trying again at once would not cure.
    private static let pauseAfterFailedStoreSeconds = Seconds.perMinute

    private let site: Site
    /// The geocoder's pace and recent failures, which outlast each call of the job. Its `withRetries` runs a closure
    /// once on the ``GeocoderRetries``, which decides the size of a batch and when to give an address up.
    private let state: GeocoderState

    package init(site: Site, state: GeocoderState) {
        self.site = site
        self.state = state
    }

    /// For the Review page: how many addresses are queued, and any failure that is holding them up.
    package func status(in connection: Connection) throws -> JSONValue {
        let pause = state.pause
        return ["addresses": try connection.geocodes.wantedCount(), "failure": pause?.cause, "resumes": pause?.until]
    }

    /// Works until the queue is empty or must wait, or until `shouldContinue` says to stop.
    package func processQueue(while shouldContinue: () -> Bool) throws {
        while shouldContinue(), try lookUpNextBatch() {}
    }

    /// Returns whether there may be more to do at once.
    private func lookUpNextBatch() throws -> Bool {
        guard try site.database.read({ try $0.geocodes.hasQueued() }) else { return false }
        guard try site.database.holdsLease(on: Self.leaseName) else { return false }
        let settings = try site.database.read { try $0.site.settings() }
        state.resetIfGeocoderChanged(settings)
        // `mayQueueRun` is false during a pause, whether after a failure or between routine requests.
        guard let geocoder = try settings.chosenGeocoder(maps: site.maps), state.mayQueueRun else { return false }

        let limit = min(geocoder.batchSize, state.withRetries { $0.batchLimit })
        // A queued address is "wanted" while some row in the review queue still needs it.
        let batch = try site.database.read { try $0.geocodes.nextWanted(limit: limit) }
        guard let oldest = batch.first else { return false }
        // A geocoder may ask for longer pauses in routine work, which is scheduled or has gone on for over a day.
        let isRoutine = oldest.isScheduled || site.now().since(oldest.queued) > Seconds.perDay
        guard state.waitForTurn(at: geocoder, upToSeconds: Self.longestWaitForTurnSeconds) else { return false }

        // An address that names no town is taken to be in the site's home town.
        let addresses = batch.compactMap { $0.address?.completed(withTown: settings.homeTown) }
        let answers: [GeocoderAnswer?]
        do throws(GeocoderError) {
            answers = addresses.isEmpty ? [] : try geocoder.lookUp(addresses)
        } catch {
            return try handleFailure(error, of: batch.map(\.subject), settings)
        }
        // This clears any failure. `waitForTurn` enforces the pause that every request needs, so only the longer pause
        // for routine work is set here.
        state.resumeQueue(afterSeconds: isRoutine ? geocoder.pauseSeconds(isRoutine: true) : 0)
        try handleAnswers(answers, to: batch, settings)
        return true
    }

    /// - Parameter answers: One for each of the batch's addresses that could be read. Nil means that the geocoder's
    ///   reply left that address out, and not that it found no match.
    private func handleAnswers(
        _ answers: [GeocoderAnswer?], to batch: [GeocodeStore.QueuedAddress], _ settings: SiteSettings
    )
        throws
    {
        let askedSubjects = batch.filter { $0.address != nil }.map(\.subject)
        var answered: [(subject: String, answer: GeocoderAnswer)] = []
        var missing: [String] = []
        for (subject, answer) in zip(askedSubjects, answers) {
            if let answer { answered.append((subject, answer)) } else { missing.append(subject) }
        }
        // An address that cannot be read counts as not found.
        for entry in batch where entry.address == nil { answered.append((entry.subject, GeocoderAnswer())) }

        let exhausted = state.withRetries { $0.recordAnswer(toBatchOf: askedSubjects.count, leavingOut: missing) }
        store(answered, settings)
        if !missing.isEmpty { try site.database.write { try $0.geocodes.moveToBack(missing) } }
        giveUp(on: exhausted, settings)
    }

    /// Returns whether the queue may go on at once.
    private func handleFailure(_ error: GeocoderError, of subjects: [String], _ settings: SiteSettings) throws -> Bool {
        let consequence = state.withRetries { $0.recordFailure(error, of: subjects) }
        if consequence.waitSeconds > 0 { state.pauseQueue(forSeconds: consequence.waitSeconds, after: error) }
        // If the service asks for a wait, that is no fault of the address. Otherwise a lone address may be the cause of
        // the failure, and must not hold up the others.
        if error.retryAfterSeconds == nil, subjects.count == 1 {
            try site.database.write { try $0.geocodes.moveToBack(subjects) }
        }
        giveUp(on: consequence.exhausted, settings)
        return consequence.waitSeconds == 0
    }

    /// Leaves some addresses for a person to place.
    private func giveUp(on subjects: [String], _ settings: SiteSettings) {
        guard !subjects.isEmpty else { return }
        store(subjects.map { ($0, GeocoderAnswer(doubt: .noAnswer)) }, settings)
    }

    /// Stores the answers, and places the rows that were waiting for them. If that cannot be done, the addresses stay
    /// in the queue, and are asked about again.
    private func store(_ answers: [(subject: String, answer: GeocoderAnswer)], _ settings: SiteSettings) {
        let label = Change.Label(.geocode, "Found the address", by: "the geocoder")
        for _ in 0..<Self.mostTriesToStore {
            do {
                // Nobody is waiting to see these places, so they are left to become public at the next refresh of the
                // map's tiles.
                return try site.editWithoutRefreshing(as: label) { edit in
                    // The region in which the site's addresses are expected, by which one of several matches is chosen.
                    let expectedRegion = try ExpectedRegion(of: settings, in: edit.connection)
                    for (subject, answer) in answers {
                        try edit.connection.geocodes.setAnswer(answer, about: subject)
                        try edit.apply(answer, to: subject, in: expectedRegion)
                    }
                }
            } catch let error as StoreError where error.isTransient {
                Thread.sleep(forTimeInterval: 1)
            } catch {
                let failure = GeocoderError(cause: "its answer could not be stored")
                return state.pauseQueue(forSeconds: Self.pauseAfterFailedStoreSeconds, after: failure)
            }
        }
    }
}
