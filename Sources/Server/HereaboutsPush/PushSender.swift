/// Whatever delivers the server's push notifications: an ``APNsClient``, which hands them to Apple, or an object that
/// hands them to simulated phones.
package protocol PushSender: AnyObject, Sendable {
    /// Sends pushes, and blocks until each has an outcome. The timeouts of ``APNsClient`` limit that to about 40
    /// seconds.
    ///
    /// - Parameters:
    ///   - pushes: What to send.
    ///   - isWanted: Asked as the sending goes on. Once it returns false, no more pushes start.
    /// - Returns: One outcome for each push, in the same order. It is `unsent` for a push that `isWanted` stopped.
    func send(_ pushes: [Push], while isWanted: () -> Bool) -> [PushOutcome]
}
