import Foundation
import HereaboutsText

/// Checks the server's responses against `docs/openapi.json`. ``Client`` does so for every request that a test makes.
///
/// It knows only as much of JSON Schema as that document uses to describe shapes.
enum OpenAPI {
    /// The parsed document. It is null if the file cannot be read, and then no response is described.
    static let document: JSONValue = {
        let text = try? String(contentsOfFile: Checkout.path("docs/openapi.json"), encoding: .utf8)
        return (try? JSONValue(parsing: text ?? "", file: "")) ?? .null
    }()

    /// Every operation in the document, such as "GET /v1/stories/{id}".
    static var operations: [String] {
        members(of: document["paths"]).flatMap { path, methods in
            members(of: methods).keys.map { method in "\(method.uppercased()) \(path)" }
        }
    }

    /// Whether a request line is for a web page, or for a route that only the pages call. Those are no part of the API.
    static func isPage(_ line: String) -> Bool {
        let path = line.drop { $0 != "/" }.prefix { $0 != "?" }
        let isOfAPI = ["/v1/", "/healthz", "/metrics", "/openapi.json", "/places.json"].contains(where: path.hasPrefix)
        return !isOfAPI && path != "/"
    }

    /// A sentence for each way in which a response differs from the document.
    ///
    /// - Parameter line: The request's method and path, such as "GET /v1/stories?limit=2".
    static func faults(in answer: Answer, to line: String) -> [String] {
        let method = String(line.prefix { $0 != " " })
        let pathAndQuery = line.drop { $0 != "/" }
        let path = String(pathAndQuery.prefix { $0 != "?" })

        let isFrontPage = path == "/" && answer.headers["content-type"]?.contains("json") != true
        let isOutsideDocument = isPage(line) || isFrontPage || ["HEAD", "OPTIONS"].contains(method)
        let isCompressed = answer.headers["content-encoding"] != nil
        if isOutsideDocument || isCompressed { return [] }

        guard let response = describedResponse(status: answer.status, method: method, path: path) else {
            return ["status \(answer.status) is not described"]
        }
        return faults(inBodyOf: answer, describedBy: response["content"])
    }

    // MARK: Finding a response in the document

    private static func describedResponse(status: Int, method: String, path: String) -> JSONValue? {
        // All errors share one description.
        if status >= 400 { return document["components"]?["responses"]?["Error"] }

        let pathItem = members(of: document["paths"]).first { matches(path, template: $0.key) }?.value
        let operation = pathItem?[method.lowercased()]
        return operation?["responses"]?[String(status)]
    }

    /// Whether a path fits a template, in which a segment such as `{id}` stands for any one segment.
    private static func matches(_ path: String, template: String) -> Bool {
        template.split(separator: "/").elementsEqual(path.split(separator: "/")) { expected, actual in
            expected.hasPrefix("{") || expected == actual
        }
    }

    // MARK: Checking a body

    /// - Parameter content: The schemas by media type. Nil if the response should have no body.
    private static func faults(inBodyOf answer: Answer, describedBy content: JSONValue?) -> [String] {
        if answer.body.isEmpty {
            return content == nil ? [] : ["the body is missing"]
        }
        let contentType = answer.headers["content-type"] ?? ""
        let mediaType = String(contentType.prefix { $0 != ";" })
        guard let schema = content?[mediaType]?["schema"] else { return ["type \(mediaType) is not described"] }

        let body = mediaType.hasSuffix("json") ? answer.json : .string(answer.text)
        return faults(in: body, against: schema, at: "body")
    }

    /// - Parameter location: Where the value is, such as "body.places[]", for the messages.
    private static func faults(in value: JSONValue, against schema: JSONValue, at location: String) -> [String] {
        // A reference is like "#/components/schemas/Story".
        if let name = schema["$ref"]?.text?.split(separator: "/").last {
            guard let named = document["components"]?["schemas"]?[String(name)] else { return ["no schema \(name)"] }
            return faults(in: value, against: named, at: location)
        }
        if let choices = schema["enum"]?.elements {
            return choices.contains(value) ? [] : ["\(location) is not one of its choices"]
        }
        if types(of: value).isDisjoint(with: allowedTypes(of: schema)) {
            return ["\(location) has the wrong type"]
        }
        if let itemSchema = schema["items"] {
            let elements = value.elements ?? []
            return elements.flatMap { faults(in: $0, against: itemSchema, at: location + "[]") }
        }
        return faults(inMembersOf: value, against: schema, at: location)
    }

    private static func faults(inMembersOf value: JSONValue, against schema: JSONValue, at location: String) -> [String]
    {
        let present = members(of: value)
        let missing = schema.all("required").filter { present[$0] == nil }
        var found = missing.map { "\(location).\($0) is missing" }

        // A schema that lists no properties allows any.
        let properties = members(of: schema["properties"])
        if properties.isEmpty { return found }

        for (name, member) in present {
            if let memberSchema = properties[name] {
                found += faults(in: member, against: memberSchema, at: "\(location).\(name)")
            } else {
                found.append("\(location).\(name) is not described")
            }
        }
        return found
    }

    /// A schema's `type` is one name or a list of them.
    private static func allowedTypes(of schema: JSONValue) -> [String] { schema.all("type") }

    /// The JSON Schema types that a value belongs to.
    private static func types(of value: JSONValue) -> Set<String> {
        switch value {
        case .null: ["null"]
        case .bool: ["boolean"]
        case .number(let number): number == number.rounded() ? ["number", "integer"] : ["number"]
        case .string: ["string"]
        case .array: ["array"]
        case .object: ["object"]
        }
    }

    /// Empty unless the value is an object.
    private static func members(of value: JSONValue?) -> [String: JSONValue] {
        guard case .object(let members) = value else { return [:] }
        return members
    }
}
