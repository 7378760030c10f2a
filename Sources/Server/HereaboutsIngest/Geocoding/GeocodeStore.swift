import Foundation
import HereaboutsImport
import HereaboutsStore
import HereaboutsText

/// The `geocodes` table, which is both the geocoder's queue and the cache of its answers. A row is queued until it has
/// a result. Its key is the address's normalised form, which is called its *subject*.
///
/// The addresses come from `review_rows`, the imported rows that are not on the map yet. Such a row is *open* until a
/// person has settled it. Its `doubt` is `waiting` while it waits for the geocoder, and otherwise says why it needs a
/// person.
struct GeocodeStore {
    struct QueuedAddress {
        let subject: String
        /// Nil if the stored address cannot be read.
        let address: Address?
        /// Whether it came from a feed or a site that is imported on a schedule. A geocoder may ask that such work go
        /// slower. The column is `is_routine`.
        let isScheduled: Bool
        let queued: Date
    }

    /// SQL that follows FROM, and selects the *wanted* addresses: those that are queued, and that some open row still
    /// needs.
    private static let wantedRows = """
        geocodes WHERE result IS NULL
        AND EXISTS (SELECT 1 FROM \(ReviewRowStore.openRows) AND review_rows.subject = geocodes.subject)
        """
    /// The queue is in order of time, so an address goes to its back by being given a `queued` time this long after the
    /// latest one.
    private static let stepSeconds = 0.001

    let connection: Connection

    // MARK: Answers

    /// Nil until a geocoder has answered, or if the stored answer cannot be read.
    func answer(about subject: String) throws -> GeocoderAnswer? {
        let query = "SELECT result FROM geocodes WHERE subject = ? AND result IS NOT NULL"
        guard let text = try connection.fetchStrings(query, [subject]).first else { return nil }
        // `file` is only a name for error messages, and the error is discarded.
        return try? GeocoderAnswer(JSONFields(JSONValue(parsing: text, file: "")))
    }

    func setAnswer(_ answer: GeocoderAnswer, about subject: String) throws {
        try connection.execute("UPDATE geocodes SET result = ? WHERE subject = ?", answer.json.serialized, subject)
    }

    /// Caches the answer to an editor's search, unless the address is known already. The address was never in the
    /// queue, so its `queued` time is stored as zero.
    func cache(_ answer: GeocoderAnswer, about address: Address) throws {
        try connection.execute(
            """
            INSERT INTO geocodes (subject, address, queued, is_routine, result) VALUES (?, ?, 0, 0, ?)
            ON CONFLICT DO NOTHING
            """, address.normalizedText, address.storedForm, answer.json.serialized)
    }

    // MARK: The queue

    /// Whether any address is queued, wanted or not. This is much quicker than counting those that are wanted.
    func hasQueued() throws -> Bool { try connection.hasRow("SELECT 1 FROM geocodes WHERE result IS NULL LIMIT 1") }

    func wantedCount() throws -> Int { try connection.fetchInt("SELECT COUNT(*) FROM \(Self.wantedRows)") }

    /// The addresses at the head of the queue.
    func nextWanted(limit: Int) throws -> [QueuedAddress] {
        let query = "SELECT subject, address, is_routine, queued FROM \(Self.wantedRows) ORDER BY queued LIMIT ?"
        return try connection.rows(query, [limit]) { row in
            QueuedAddress(
                subject: row.text("subject"), address: Address(storedForm: row.text("address")),
                isScheduled: row.bool("is_routine"), queued: row.date("queued"))
        }
    }

    /// Does nothing if the address is queued or answered already.
    ///
    /// - Parameter subject: The `subject` of the review row that needs the address, by which the answer finds that row.
    func queue(_ address: Address, as subject: String, isScheduled: Bool, at now: Date) throws {
        try connection.execute(
            "INSERT INTO geocodes (subject, address, queued, is_routine) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
            subject, address.storedForm, now, isScheduled)
    }

    /// Forgets the answer about an address, and has its open rows wait for another.
    func requeue(_ subject: String, at now: Date) throws {
        try connection.execute("UPDATE review_rows SET doubt = 'waiting' WHERE state = 'open' AND subject = ?", subject)
        try connection.execute("UPDATE geocodes SET result = NULL, queued = ? WHERE subject = ?", now, subject)
    }

    /// Requeues the address of every open row that has no position of its own. That is a row whose file gave no
    /// coordinates, so that its `lat` is null. This is done when the geocoder or the site's home area has changed,
    /// since the addresses may now be found.
    func requeueAllDoubtful(at now: Date) throws {
        try connection.execute(
            """
            UPDATE review_rows SET doubt = 'waiting'
            WHERE state = 'open' AND subject IN (SELECT subject FROM geocodes) AND lat IS NULL
            """)
        try connection.execute(
            """
            UPDATE geocodes SET result = NULL, queued = ?
            WHERE subject IN (SELECT subject FROM review_rows WHERE state = 'open' AND doubt = 'waiting')
            """, now)
        try forgetFailedLookups()
    }

    /// No open row needs these now, but a later import must ask again. A position that was found is kept, so that such
    /// an import moves no pin.
    private func forgetFailedLookups() throws {
        for subject in try connection.fetchStrings("SELECT subject FROM geocodes WHERE result IS NOT NULL", []) {
            guard try answer(about: subject)?.hasGoodCandidate != true else { continue }
            try connection.execute("DELETE FROM geocodes WHERE subject = ?", subject)
        }
    }

    /// Puts addresses behind all the others in the queue. They get one time, so they have no order among themselves.
    func moveToBack(_ subjects: [String]) throws {
        let query = "SELECT MAX(queued) AS latest FROM geocodes WHERE result IS NULL"
        let latest = try connection.rows(query) { $0.double("latest") ?? 0 }.first ?? 0
        for subject in subjects {
            try connection.execute(
                "UPDATE geocodes SET queued = ? WHERE subject = ?", latest + Self.stepSeconds, subject)
        }
    }

    /// Deletes the queued addresses that no row in `review_rows` has any longer, as after an import is undone. An
    /// address that only settled rows have is kept, though it is not *wanted* either.
    func dropUnwantedFromQueue() throws {
        try connection.execute(
            "DELETE FROM geocodes WHERE result IS NULL AND subject NOT IN (SELECT subject FROM review_rows)")
    }
}

extension Connection {
    var geocodes: GeocodeStore { GeocodeStore(connection: self) }
}

extension Address {
    fileprivate init?(storedForm text: String) {
        let json = try? JSONValue(parsing: text, file: "")
        self.init(
            street: json?["street"]?.text, city: json?["city"]?.text, state: json?["state"]?.text,
            postalCode: json?["postal_code"]?.text, country: json?["country"]?.text)
    }

    fileprivate var storedForm: String {
        let json: JSONValue = [
            "street": street, "city": city, "state": state, "postal_code": postalCode, "country": country,
        ]
        return json.serialized
    }
}
