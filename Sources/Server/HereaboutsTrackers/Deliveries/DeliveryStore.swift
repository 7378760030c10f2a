import Foundation
import HereaboutsModel
import HereaboutsStore
import HereaboutsText
import HereaboutsWire

/// The `deliveries` table, which is the queue of each ``Delivery`` that is still to be made.
///
/// A row's `story` is the story's JSON without its places, and with the id of one `place`.
package struct DeliveryStore {
    private static let idBytes = 16

    let connection: Connection

    package func deleteAll() throws { try connection.execute("DELETE FROM deliveries") }

    func dueCount(at now: Date) throws -> Int {
        try connection.number("SELECT COUNT(*) FROM deliveries JOIN trackers ON name = tracker WHERE due <= ?", [now])
    }

    /// The deliveries that are due. Those that have failed least come first, and then the earliest.
    func due(at now: Date, skipping offset: Int, limit: Int) throws -> [Delivery] {
        try connection.rows(
            """
            SELECT id, tracker, attempts, story, settings, expires FROM deliveries JOIN trackers ON name = tracker
            WHERE due <= ? ORDER BY attempts, due, id LIMIT ? OFFSET ?
            """, [now, limit, offset], as: Delivery.init)
    }

    func insert(_ story: Story, placeID: String, for trackerName: String, due: Date, expires: Date) throws {
        try connection.execute(
            "INSERT INTO deliveries (id, tracker, story, due, expires, attempts) VALUES (?, ?, ?, ?, ?, 0)",
            Sodium.randomToken(bytes: Self.idBytes), trackerName, (story.head + ["place": placeID]).line, due, expires)
    }

    func reschedule(id: String, to due: Date, attempts: Int) throws {
        try connection.execute("UPDATE deliveries SET due = ?, attempts = ? WHERE id = ?", due, attempts, id)
    }

    func delete(id: String) throws {
        try connection.execute("DELETE FROM deliveries WHERE id = ?", id)
    }

    func deleteAll(ofTracker name: String) throws {
        try connection.execute("DELETE FROM deliveries WHERE tracker = ?", name)
    }
}

extension Connection {
    package var deliveries: DeliveryStore { DeliveryStore(connection: self) }
}

extension Delivery {
    fileprivate init(_ row: Row) throws {
        let story = try JSONValue(parsing: row.text("story"), file: "a stored alert")
        self.init(
            id: row.text("id"), trackerName: row.text("tracker"), options: try Tracker.Options(row),
            storyID: story["id"]?.text ?? "", placeID: story["place"]?.text, attempts: row.int("attempts"),
            expires: row.date("expires"))
    }
}
