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

/// Why the state could not be read or saved. None of these means "first run".
package enum StorageError: Error, Equatable, CustomStringConvertible {
    /// It may work later: the phone has not been unlocked since it started, or the disk is full.
    case unavailable(String)
    case damaged(String)
    /// A later release wrote it.
    case newer(version: Int)

    package var description: String {
        switch self {
        case .unavailable(let cause): "the state cannot be read or saved just now: \(cause)"
        case .damaged(let cause): "the state is damaged: \(cause)"
        case .newer(let version):
            "the state has format \(version), and this release reads up to \(SavedState.currentVersion). Upgrade it"
        }
    }
}
