import Foundation
import HereaboutsStore
import HereaboutsText

/// The server's log, which has one JSON object a line. Nothing given to it may hold a position, a street or IP address,
/// or a secret.
package struct Log: Sendable {
    package enum Level: String {
        case info, warning, error
    }

    private let output: @Sendable (String) -> Void

    /// - Parameter output: Is given each line, with its line break.
    package init(output: @escaping @Sendable (String) -> Void) {
        self.output = output
    }

    /// Writes a line with the time, the level, the event's name and any further members.
    package func write(_ level: Level, _ event: String, _ members: JSONValue = [:]) {
        output((members + ["time": Date(), "level": level.rawValue, "event": event]).line + "\n")
    }

    /// What may be logged of an error. A database's own words are safe, but any other error might quote a position, so
    /// only its type is given.
    package static func safeDescription(of error: any Error) -> String {
        (error as? StoreError)?.description ?? "\(type(of: error))"
    }
}
