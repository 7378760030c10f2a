import HereaboutsHTTP
import HereaboutsStore
import HereaboutsText

/// A request that has found its route. Its readers throw errors that name the parameter.
struct Call {
    let request: Request
    /// The parts of the path that stand in braces.
    let values: [String]
    let caller: Caller?
    let client: ClientAddress

    func text(_ name: String) throws(FieldError) -> String? {
        guard let index = request.query.firstIndex(where: { $0.name == name }) else { return nil }
        guard request.query.lastIndex(where: { $0.name == name }) == index else {
            throw FieldError("\(name) is given twice", field: name)
        }
        return request.query[index].value
    }

    /// - Parameter expected: What the value must be, for the error.
    func parameter<Value>(_ name: String, _ expected: @autoclosure () -> String, _ parse: (String) -> Value?)
        throws(FieldError) -> Value?
    {
        guard let text = try text(name) else { return nil }
        guard let value = parse(text) else { throw FieldError("\(name) must be \(expected())", field: name) }
        return value
    }

    func integer(_ name: String, in range: ClosedRange<Int>) throws(FieldError) -> Int? {
        try parameter(name, "a whole number from \(range.lowerBound) to \(range.upperBound)") {
            Int($0).flatMap { range.contains($0) ? $0 : nil }
        }
    }

    func degrees(_ name: String, upTo limit: Int) throws(FieldError) -> Double {
        let degrees = try parameter(name, "a number from -\(limit) to \(limit)") {
            Numeral.parse($0).flatMap { abs($0) <= Double(limit) ? $0 : nil }
        }
        guard let degrees else { throw FieldError("\(name) is missing", field: name) }
        return degrees
    }

    func json() throws(HTTPError) -> JSONValue {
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

    /// An empty body is an empty object.
    func fields() throws -> JSONFields { try JSONFields(request.body.isEmpty ? [:] : json()) }

    func label(_ kind: Change.Kind, _ summary: String = "") -> Change.Label {
        Change.Label(kind, summary, by: caller?.name ?? "")
    }

    /// The caller's account, if it is a retailer's.
    var retailer: String? { caller?.account?.role == .retailer ? caller?.account?.id : nil }

    func require(_ needed: APIKey.Scope) throws(HTTPError) {
        guard caller?.scope.map({ $0 < needed }) ?? true else { return }
        let role = needed == .admin ? "an admin" : "an editor"
        throw HTTPError(
            403, "forbidden",
            caller?.account == nil ? "this needs a key with the scope \(needed.rawValue)" : "only \(role) may do this")
    }

    /// A contributor may change only drafts of their own.
    func requireRight(toChange story: StoryRecord) throws(HTTPError) {
        if story.status != .draft || caller?.account.map({ $0.id != story.origin.owner }) == true {
            try require(.publish)
        }
    }

    /// Throws unless the caller last saw the version that is stored, so that no edit is lost under another.
    func requireVersion(_ stored: Int, mayBeOmitted: Bool = false) throws {
        let versions = 0...Int(1e15)
        let tagged = request.header("if-match").map {
            $0 == "*" ? stored : Int(String($0.drop { $0 == "W" || $0 == "/" }.filter { $0 != "\"" })) ?? -1
        }
        let inBody = request.body.isEmpty ? nil : try JSONFields(json()).optional("version", .integer(in: versions))
        let inQuery = try integer("version", in: versions)
        guard let seen = tagged ?? inQuery ?? inBody else {
            if mayBeOmitted { return }
            throw HTTPError(
                428, "version_required", "give the version that you last read, as \"version\" or in If-Match",
                field: "version")
        }
        guard seen == stored else {
            throw HTTPError(
                409, "conflict", "someone else changed it, and it is now at version \(stored). Read it again",
                field: "version")
        }
    }
}

// For what has no revision of its own, such as a shop or a no-alert area.
extension JSONConvertible {
    /// A number that changes whenever the content does. It has 48 bits, which JSON holds exactly.
    var contentVersion: Int { Int(Sodium.hash(json.bytes).prefix(12), radix: 16) ?? 0 }

    var versionedJSON: JSONValue { json + ["version": contentVersion] }
}
