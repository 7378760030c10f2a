import HereaboutsHTTP

/// One method on one path, such as `GET /v1/stories/{id}`, with who may call it and where its handler runs.
final class Route: Sendable {
    typealias Handler = @Sendable (RequestContext) throws -> Response

    typealias CachedAnswer = @Sendable (RequestContext) -> Response?

    private enum Segment {
        case literal(String)
        /// A part in braces, which matches any text.
        case parameter(name: String)
    }

    let method: String
    /// The path, with braces round each part that varies.
    let template: String
    let access: Access
    /// The queue of worker threads on which the handler runs. Nil, which routes write as `.fromMemory`, if the handler
    /// answers at once on the thread that serves the connection.
    let work: WorkKind?
    /// How much of the client's allowance of requests one call uses.
    let rateLimitCost: RateLimiter.Cost
    let handler: Handler
    /// Answers at once from memory if it can, which saves the request its turn on the queue. Only a route that anyone may
    /// call has one.
    let cachedAnswer: CachedAnswer?

    /// Whether the method is GET. Any other method counts as a write. On a route that uses a browser's session, a write
    /// must show that another site did not make the browser send it.
    let isRead: Bool
    /// Whether anyone may call it without signing in, including a script on another web site (CORS).
    let isPublic: Bool
    /// Whether each request is logged. That is so for writes on the routes that are not public, unless they are polled.
    let isLogged: Bool
    private let segments: [Segment]

    /// - Parameter isPolled: Whether a page calls the route every few seconds. Its requests are then not logged, since
    ///   they would flood the log.
    init(
        _ method: String, _ template: String, access: Access, work: WorkKind?, isPolled: Bool = false,
        rateLimitCost: RateLimiter.Cost = .full, cachedAnswer: CachedAnswer? = nil, _ handler: @escaping Handler
    ) {
        self.method = method
        self.template = template
        self.access = access
        self.work = work
        self.rateLimitCost = rateLimitCost
        self.handler = handler
        self.cachedAnswer = access == .anyone ? cachedAnswer : nil
        isRead = method == "GET"
        isPublic = access == .anyone
        isLogged = !isPublic && !isRead && !isPolled
        segments = template.split(separator: "/").map { part in
            part.hasPrefix("{") ? .parameter(name: String(part.dropFirst().dropLast())) : .literal(String(part))
        }
    }

    /// - Parameter path: A request's path, split at its slashes.
    func matches(_ path: [String]) -> Bool {
        guard path.count == segments.count else { return false }
        for index in segments.indices {
            if case .literal(let text) = segments[index], text != path[index] { return false }
        }
        return true
    }

    /// The index, among a path's segments, of the one where the template has `{name}`. Nil if the template has none.
    func position(ofParameter name: String) -> Int? {
        segments.firstIndex { segment in
            guard case .parameter(let own) = segment else { return false }
            return own == name
        }
    }
}

/// The routes about one subject. ``API`` has the list of all the groups.
protocol RouteGroup: Sendable {
    var routes: [Route] { get }
}
