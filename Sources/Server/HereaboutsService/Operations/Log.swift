import Foundation
import HereaboutsText

/// Writes one JSON object a line. Nothing that is given to it may hold a position, an address or a secret.
package struct Log: Sendable {
    package enum Level: String {
        case info, warning, error
    }

    private let output: @Sendable (String) -> Void

    package init(output: @escaping @Sendable (String) -> Void) {
        self.output = output
    }

    package func write(_ level: Level, _ event: String, _ members: JSONValue = [:]) {
        output((members + ["time": Date(), "level": level.rawValue, "event": event]).line + "\n")
    }
}
