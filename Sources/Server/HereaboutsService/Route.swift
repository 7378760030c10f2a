import HereaboutsHTTP

/// One method on one path, such as `/v1/stories/{id}`.
final class Route: Sendable {
    typealias Handler = @Sendable (Call) throws -> Response

    let method: String
    let template: String
    /// Nil if nobody need sign in.
    let scope: APIKey.Scope?
    /// The workers that run it. Nil if it is answered at once, from memory.
    let work: WorkKind?
    let handler: Handler
    /// Whether a retailer, who has no scope, may call it.
    let admitsRetailers: Bool
    let isEditors: Bool
    /// Whether any origin may read it.
    let isOpen: Bool
    /// Nil stands for a part in braces.
    private let parts: [String?]

    private init(
        method: String, template: String, scope: APIKey.Scope?, work: WorkKind?, admitsRetailers: Bool,
        handler: @escaping Handler
    ) {
        self.method = method
        self.template = template
        self.scope = scope
        self.work = work
        self.admitsRetailers = admitsRetailers
        self.handler = handler
        isEditors = template.hasPrefix("/editor")
        isOpen = scope == nil && !isEditors && template != "/metrics"
        parts = template.split(separator: "/").map { $0.hasPrefix("{") ? nil : String($0) }
    }

    /// A route that uses the database.
    ///
    /// - Parameter work: Nil chooses by whether it reads or writes, and whether anyone may call it.
    convenience init(
        _ method: String, _ template: String, needing scope: APIKey.Scope?, work: WorkKind? = nil,
        admitsRetailers: Bool = false, _ handler: @escaping Handler
    ) {
        let usualWork: WorkKind =
            switch (method, scope) {
            case ("GET", nil): .publicReads
            case ("GET", _): .reads
            case (_, nil): .phoneWrites
            default: .edits
            }
        self.init(
            method: method, template: template, scope: scope, work: work ?? usualWork, admitsRetailers: admitsRetailers,
            handler: handler)
    }

    /// A route that anyone may read.
    ///
    /// - Parameter work: Nil if it is answered at once, from memory.
    convenience init(public template: String, work: WorkKind? = nil, _ handler: @escaping Handler) {
        self.init(method: "GET", template: template, scope: nil, work: work, admitsRetailers: false, handler: handler)
    }

    /// A route that only the editor's own pages call. It takes no API key, and may change in any release.
    convenience init(
        editor method: String, _ path: String, needing scope: APIKey.Scope?, work: WorkKind? = nil,
        _ handler: @escaping Handler
    ) {
        self.init(method, "/editor/api" + path, needing: scope, work: work, handler)
    }

    /// A route of the editor's pages that retailers may call too.
    convenience init(
        retailer method: String, _ path: String, else scope: APIKey.Scope = .publish, work: WorkKind? = nil,
        _ handler: @escaping Handler
    ) {
        self.init(method, "/editor/api" + path, needing: scope, work: work, admitsRetailers: true, handler)
    }

    func matches(_ path: [String]) -> Bool {
        path.count == parts.count && zip(parts, path).allSatisfy { $0 == nil || $0 == $1 }
    }

    func values(in path: [String]) -> [String] { zip(parts, path).compactMap { $0 == nil ? $1 : nil } }
}
