import Foundation
import HereaboutsEngine
import HereaboutsStorage

/// What the runtime keeps between launches, as one versioned JSON document.
package struct SavedState: Equatable, Sendable, Codable {
    package static let currentVersion = 1

    private var version = Self.currentVersion
    package var engine: EngineState

    package init(engine: EngineState = EngineState()) {
        self.engine = engine
    }

    package init(decoding data: Data) throws(StorageError) {
        self = try data.decoded(upToVersion: Self.currentVersion)
    }

    package func encoded() throws(StorageError) -> Data { try Data(storing: self) }
}
