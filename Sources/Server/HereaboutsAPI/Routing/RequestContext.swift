import HereaboutsAccounts
import HereaboutsHTTP
import HereaboutsStories
import HereaboutsText

/// A request that has found its route and been admitted, as its handler sees it. The readers of its path, query and
/// body throw errors that name what is at fault.
struct RequestContext {
    let request: Request
    /// Nil unless the request has a key or a session, and its route's ``Access`` looks for one.
    let caller: Caller?
    let client: ClientAddress
    private let route: Route

    init(_ request: Request, route: Route, caller: Caller?, client: ClientAddress) {
        self.request = request
        self.route = route
        self.caller = caller
        self.client = client
    }

    // MARK: Who is asking

    /// The caller, for a route that needs a sign-in.
    func signedInCaller() throws(HTTPError) -> Caller {
        guard let caller else { throw HTTPError(401, "unauthorized", "sign in first") }
        return caller
    }

    /// How the history names the caller.
    var author: String { caller?.name ?? "" }

    /// The id of the caller's account. Empty for a program.
    var accountID: String { caller?.account?.id ?? "" }

    /// Nil unless the caller is a retailer.
    var retailerID: String? { caller?.retailerID }

    /// The client, for a feature's own rate limit.
    var requester: Requester { Requester(key: client.key, isDistinct: client.isDistinct) }

    /// How the history is to list a change that the caller makes.
    func label(_ kind: Change.Kind, _ summary: String = "") -> Change.Label { Change.Label(kind, summary, by: author) }

    // MARK: The path and the query

    /// The part of the path that stands where the route's template has `{name}`.
    func pathParameter(_ name: String) -> String {
        guard let position = route.position(ofParameter: name) else { return "" }
        return request.path[position]
    }

    /// A parameter of the query. Nil if it is not given.
    func queryText(_ name: String) throws(FieldError) -> String? {
        guard let index = request.query.firstIndex(where: { $0.name == name }) else { return nil }
        guard request.query.lastIndex(where: { $0.name == name }) == index else {
            throw FieldError("\(name) is given twice", field: name)
        }
        return request.query[index].value
    }

    /// A parameter of the query, parsed. Nil if it is not given.
    ///
    /// - Parameter expected: What the value must be, in words that can follow "must be".
    func queryValue<Value>(_ name: String, expected: @autoclosure () -> String, parse: (String) -> Value?)
        throws(FieldError) -> Value?
    {
        guard let text = try queryText(name) else { return nil }
        guard let value = parse(text) else { throw FieldError("\(name) must be \(expected())", field: name) }
        return value
    }

    func queryInteger(_ name: String, in range: ClosedRange<Int>) throws(FieldError) -> Int? {
        try queryValue(name, expected: "a whole number from \(range.lowerBound) to \(range.upperBound)") { text in
            guard let number = Int(text), range.contains(number) else { return nil }
            return number
        }
    }

    // MARK: The body

    func bodyJSON() throws(HTTPError) -> JSONValue {
        guard String(validating: request.body, as: UTF8.self) != nil else {
            throw HTTPError(400, "invalid_json", "the body is not UTF-8")
        }
        var parser = JSONParser(request.body)
        do {
            return try parser.document(file: "the body")
        } catch {
            throw HTTPError(400, "invalid_json", error.description, field: parser.memberAtFault)
        }
    }

    /// The body's object. An empty body is an empty object.
    func bodyFields() throws -> JSONFields { try JSONFields(request.body.isEmpty ? [:] : bodyJSON()) }
}
