import HereaboutsText

/// An extract that an admin is uploading, or has uploaded to be built. A site has at most one, and none once its map is
/// in use.
package struct MapUpload: Sendable, JSONConvertible {
    /// The raw values are stored, so they must not change.
    enum State: String, Sendable {
        case uploading
        /// It is waiting for ``MapJob``, or is being built.
        case building
        /// It has far less than the map in use, and waits for an admin to confirm that.
        case smaller
        case failed
    }

    package let id: String
    let name: String
    let byteCount: Int
    let author: String
    var receivedByteCount = 0
    var state = State.uploading
    /// How much of the building is done, from 0 to 1.
    var progress = 0.0
    /// Why it has failed, or waits for an admin.
    var cause: String?
    var allowsSmaller = false
    /// How often a server has begun to build it.
    var attempts = 0

    package var json: JSONValue {
        ["id": id, "name": name, "size": byteCount, "state": state.rawValue, "progress": progress, "cause": cause]
    }
}
