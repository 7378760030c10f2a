import Foundation
import HereaboutsText

/// The one member that every version of every stored document has.
private struct VersionHeader: Decodable {
    let version: Int
}

// Converts between stored values and their JSON, with every failure given as a `StorageError`.
extension Data {
    /// Encodes a value as JSON. A failure is `.unavailable`, the error for a write that may work later.
    package init(storing value: some Encodable) throws(StorageError) {
        do {
            self = try JSONEncoder().encode(value)
        } catch {
            // The error's own description would quote the value, which may be the user's position and must not reach a
            // log. So the message is fixed. NaN is an example of a value that JSON cannot hold.
            throw .unavailable("the state holds a value that JSON cannot")
        }
    }

    /// Decodes a document that has a top-level member `version`, counted from 1.
    ///
    /// The version is read first and by itself, so that a later release's format is not mistaken for damage.
    ///
    /// - Parameter newest: The latest version of the format that the caller understands.
    package func decoded<Value: Decodable>(upToVersion newest: Int) throws(StorageError) -> Value {
        let version = try decoded(as: VersionHeader.self).version
        guard version <= newest else { throw .newer(version: version) }
        guard version >= 1 else { throw .damaged("there is no version \(version)") }
        return try decoded(as: Value.self)
    }

    private func decoded<Value: Decodable>(as _: Value.Type) throws(StorageError) -> Value {
        do {
            return try JSONDecoder().decode(Value.self, from: self)
        } catch {
            throw .damaged(FieldError(explaining: error).description)
        }
    }
}
