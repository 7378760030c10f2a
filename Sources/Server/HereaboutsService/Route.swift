import HereaboutsHTTP
import HereaboutsModel

/// One method on one path, such as `/v1/stories/{id}`.
final class Route: Sendable {
    typealias Handler = @Sendable (Call) throws -> Response

    let method: String
    let template: String
    /// Nil if nobody need sign in.
    let scope: APIKey.Scope?
    /// Whether it may wait or take milliseconds, and so needs a worker.
    let isSlow: Bool
    let handler: Handler
    /// Whether a retailer, who has no scope, may call it.
    let admitsRetailers: Bool
    let isEditors: Bool
    /// Whether any origin may read it.
    let isOpen: Bool
    /// Nil stands for a part in braces.
    private let parts: [String?]

    init(
        _ method: String, _ template: String, needing scope: APIKey.Scope?, isSlow: Bool = true,
        admitsRetailers: Bool = false,
        _ handler: @escaping Handler
    ) {
        (self.method, self.template, self.scope, self.isSlow, self.handler) = (method, template, scope, isSlow, handler)
        self.admitsRetailers = admitsRetailers
        isEditors = template.hasPrefix("/editor")
        isOpen = scope == nil && !isEditors && template != "/metrics"
        parts = template.split(separator: "/").map { $0.hasPrefix("{") ? nil : String($0) }
    }

    convenience init(public template: String, isSlow: Bool = false, _ handler: @escaping Handler) {
        self.init("GET", template, needing: nil, isSlow: isSlow, handler)
    }

    /// A route that only the editor's own pages call. It takes no API key, and may change in any release.
    convenience init(editor method: String, _ path: String, needing scope: APIKey.Scope?, _ handler: @escaping Handler)
    {
        self.init(method, "/editor/api" + path, needing: scope, handler)
    }

    /// A route of the editor's pages that retailers may call too.
    convenience init(
        retailer method: String, _ path: String, else scope: APIKey.Scope = .publish, _ handler: @escaping Handler
    ) {
        self.init(method, "/editor/api" + path, needing: scope, admitsRetailers: true, handler)
    }

    func matches(_ path: [String]) -> Bool {
        path.count == parts.count && zip(parts, path).allSatisfy { $0 == nil || $0 == $1 }
    }

    func values(in path: [String]) -> [String] { zip(parts, path).compactMap { $0 == nil ? $1 : nil } }
}
