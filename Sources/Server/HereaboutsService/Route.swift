import HereaboutsHTTP
import HereaboutsModel

/// One method on one path, such as `/v1/stories/{id}`.
final class Route: Sendable {
    typealias Handler = @Sendable (Call) throws -> Response

    let method: String
    let template: String
    /// Nil for a public route.
    let scope: APIKey.Scope?
    /// Whether it may wait or take milliseconds, and so needs a worker.
    let isSlow: Bool
    let handler: Handler
    /// Nil stands for a part in braces.
    private let parts: [String?]

    init(
        _ method: String, _ template: String, needing scope: APIKey.Scope?, isSlow: Bool = true,
        _ handler: @escaping Handler
    ) {
        (self.method, self.template, self.scope, self.isSlow, self.handler) = (method, template, scope, isSlow, handler)
        parts = template.split(separator: "/").map { $0.hasPrefix("{") ? nil : String($0) }
    }

    convenience init(public template: String, isSlow: Bool = false, _ handler: @escaping Handler) {
        self.init("GET", template, needing: nil, isSlow: isSlow, handler)
    }

    func matches(_ path: [String]) -> Bool {
        path.count == parts.count && zip(parts, path).allSatisfy { $0 == nil || $0 == $1 }
    }

    func values(in path: [String]) -> [String] { zip(parts, path).compactMap { $0 == nil ? $1 : nil } }
}

/// A request that has found its route. Its readers throw errors that name the parameter.
struct Call {
    let request: Request
    /// The parts of the path that stand in braces.
    let values: [String]
    let scope: APIKey.Scope?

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

    func require(_ needed: APIKey.Scope) throws(HTTPError) {
        guard let scope, scope >= needed else {
            throw HTTPError(403, "forbidden", "this needs a key with the scope \(needed.rawValue)")
        }
    }

    /// Throws unless the caller last saw the version that is stored, so that no edit is lost under another.
    func requireVersion(_ stored: Int, mayBeOmitted: Bool = false) throws {
        let versions = 0...Int(1e15)
        let tagged = request.header("if-match").map {
            $0 == "*" ? stored : Int(String($0.drop { $0 == "W" || $0 == "/" }.filter { $0 != "\"" })) ?? -1
        }
        let inBody = request.body.isEmpty ? nil : try JSONFields(json()).optional("version", .integer(in: versions))
        guard let seen = try tagged ?? integer("version", in: versions) ?? inBody else {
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
