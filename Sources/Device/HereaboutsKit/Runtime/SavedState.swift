import Foundation
import HereaboutsEngine
import HereaboutsStorage

/// The contents of `state.json`: the version of the file's format, and everything that the engine (the part of the SDK
/// that decides about alerts) remembers between launches. ``Runtime`` saves the file after every event and reads it at
/// launch.
package struct SavedState: Equatable, Sendable, Codable {
    /// The keys in the file. Phones hold files with these, so they must not change.
    private enum CodingKeys: String, CodingKey {
        case formatVersion = "version"
        case engine = "engine"
    }

    /// The format that this release writes, and the newest that it reads.
    static let currentVersion = 1

    /// This property exists only so that the version is written to the file. When the file is read,
    /// `decoded(upToVersion:)` checks the version in the JSON before decoding the rest.
    private var formatVersion = Self.currentVersion
    package var engine: EngineState

    package init(engine: EngineState = EngineState()) {
        self.engine = engine
    }

    /// Reads the bytes of a state file. Throws if they are damaged, or if a later release wrote them.
    package init(decoding data: Data) throws(StorageError) {
        self = try data.decoded(upToVersion: Self.currentVersion)
    }

    /// Returns the bytes of a state file, which are JSON.
    package func encoded() throws(StorageError) -> Data {
        try Data(storing: self)
    }
}
