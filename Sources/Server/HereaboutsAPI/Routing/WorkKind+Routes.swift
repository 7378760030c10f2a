import HereaboutsHTTP

// The queues on which routes do slow work. Each has threads of its own, so that one kind of work cannot hold up
// another, and refuses a request at once when it is full. `docs/limits.md` lists their capacities.
extension WorkKind {
    /// Reads of the database, for the newsroom.
    static let reads = WorkKind("reads", workers: 6, capacity: 256)
    /// Images, pages and searches that take milliseconds, for the public.
    static let publicReads = WorkKind("public-reads", workers: 4, capacity: 256)
    /// Requests that would be answered from memory, but that a story's start or end has overtaken.
    static let staleReads = WorkKind("stale-reads", workers: 2, capacity: 1024)
    /// The newsroom's writes, which may wait for an import to end.
    static let edits = WorkKind("edits", workers: 4, capacity: 64)
    /// Registrations and counts. Anyone can send them, so they must not queue with a withdrawal.
    static let phoneWrites = WorkKind("phone-writes", workers: 2, capacity: 128)
    /// Signing in. Hashing a password takes 64 MB, and most of a core for a tenth of a second.
    static let passwords = WorkKind("passwords", workers: 2, capacity: 16, capacityPerClient: 4)
    /// The same, for callers who have shown a link, a session or a browser's token. Strangers cannot hold these up.
    static let ownersPasswords = WorkKind("owners-passwords", workers: 1, capacity: 16, capacityPerClient: 4)
    /// Calls to a geocoder or to APNs, which may take 20 seconds.
    static let lookups = WorkKind("lookups", workers: 4, capacity: 8)
    /// Exports, spreadsheets, previews and estimates, which may read a whole table.
    static let reports = WorkKind("reports", workers: 2, capacity: 16)
}

extension WorkKind? {
    /// No queue. The handler runs on the thread that serves the connection, so it must not touch the database or wait.
    static var fromMemory: WorkKind? { nil }
}
