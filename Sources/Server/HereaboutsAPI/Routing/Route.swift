import HereaboutsHTTP

/// One method on one path, such as `GET /v1/stories/{id}`, with who may call it and where its handler runs.
final class Route: Sendable {
    typealias Handler = @Sendable (RequestContext) throws -> Response

    private enum Segment {
        case literal(String)
        /// A part in braces, which matches any text.
        case parameter(name: String)
    }

    let method: String
    let template: String
    let access: Access
    /// The queue on which the handler runs. Nil if it answers at once, from memory.
    let work: WorkKind?
    let rateLimitCost: RateLimiter.Cost
    let handler: Handler
    let isRead: Bool
    /// Whether a page from any origin may call it.
    let isPublic: Bool
    /// Whether each request is logged, as the newsroom's writes are.
    let isLogged: Bool
    private let segments: [Segment]

    /// - Parameter isPolled: Whether a page calls it every few seconds, so that it would flood the log.
    init(
        _ method: String, _ template: String, access: Access, work: WorkKind?, isPolled: Bool = false,
        rateLimitCost: RateLimiter.Cost = .full, _ handler: @escaping Handler
    ) {
        self.method = method
        self.template = template
        self.access = access
        self.work = work
        self.rateLimitCost = rateLimitCost
        self.handler = handler
        isRead = method == "GET"
        isPublic = access == .anyone
        isLogged = !isPublic && !isRead && !isPolled
        segments = template.split(separator: "/").map { part in
            part.hasPrefix("{") ? .parameter(name: String(part.dropFirst().dropLast())) : .literal(String(part))
        }
    }

    func matches(_ path: [String]) -> Bool {
        guard path.count == segments.count else { return false }
        for index in segments.indices {
            if case .literal(let text) = segments[index], text != path[index] { return false }
        }
        return true
    }

    /// Where in a path the parameter with a name is. Nil if the template has none.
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
