import Foundation
import HereaboutsEngine
import HereaboutsModel

/// What the runtime keeps between launches, as one versioned JSON document.
package struct SavedState: Equatable, Sendable, Codable {
    package static let currentVersion = 1

    private var version = Self.currentVersion
    /// Names this app on this phone. It is random, and made at the first run.
    package let installID: UUID
    package var engine: EngineState

    package init(installID: UUID = UUID(), engine: EngineState = EngineState()) {
        (self.installID, self.engine) = (installID, engine)
    }

    package init(decoding data: Data) throws(StorageError) {
        self = try data.decoded(upToVersion: Self.currentVersion)
    }

    package func encoded() throws(StorageError) -> Data { try Data(storing: self) }
}
