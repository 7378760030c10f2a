/// Whatever answers the requests that an ``HTTPServer`` receives. It keeps the routes apart from the HTTP library.
package protocol Responder: Sendable {
    /// Decides how to answer a request.
    ///
    /// The call is made on one of the few threads that serve every connection, so it must not block. Return
    /// ``Reply/later(_:client:_:)`` for work that may.
    func reply(to request: Request) -> Reply

    /// Reports a request that the server refused by itself, for example as too large, so that it can be logged and
    /// counted. The call may come on any thread.
    func noteRefusal(_ error: HTTPError)
}

/// What a ``Responder`` returns: either the response, or the slow work that will make it.
package enum Reply: Sendable {
    case now(Response)

    /// Work that runs on a worker thread, where it may block without holding up other connections. Each ``WorkKind``,
    /// such as edits or sign-ins, has its own threads and its own queue.
    ///
    /// `client` identifies the sender, so that one client cannot fill the queue. It is nil if the sender cannot be told
    /// from others.
    case later(WorkKind, client: String?, @Sendable () -> Response)
}
