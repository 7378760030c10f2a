import Foundation
import HereaboutsText

/// Checks answers against `docs/openapi.json`, with as much of JSON Schema as that uses to describe shapes.
enum OpenAPI {
    static let document =
        (try? JSONValue(parsing: String(contentsOfFile: Checkout.path("docs/openapi.json"), encoding: .utf8), file: ""))
        ?? .null

    static var operations: [String] {
        members(document["paths"]).flatMap { path, methods in members(methods).keys.map { "\($0.uppercased()) \(path)" }
        }
    }

    /// The pages, and the routes that only they call, are no part of the API.
    static func isPage(_ line: String) -> Bool { [" /editor", " /reader", " /assets"].contains(where: line.contains) }

    static func faults(in answer: Answer, to line: String) -> [String] {
        let (method, path) = (
            line.prefix { $0 != " " }, line.drop { $0 != "/" }.prefix { $0 != "?" }.split(separator: "/")
        )
        guard !isPage(line), method != "HEAD", method != "OPTIONS", answer.headers["content-encoding"] == nil else {
            return []
        }
        let operation = members(document["paths"]).first { template, _ in
            template.split(separator: "/").elementsEqual(path) { $0.hasPrefix("{") || $0 == $1 }
        }?.value[method.lowercased()]
        let described =
            answer.status >= 400
            ? document["components"]?["responses"]?["Error"] : operation?["responses"]?["\(answer.status)"]
        guard let described else { return ["status \(answer.status) is not described"] }
        guard !answer.body.isEmpty else { return described["content"] == nil ? [] : ["the body is missing"] }
        let type = String(answer.headers["content-type"]?.prefix { $0 != ";" } ?? "")
        guard let schema = described["content"]?[type]?["schema"] else { return ["type \(type) is not described"] }
        return faults(in: type.hasSuffix("json") ? answer.json : .string(answer.text), against: schema, at: "body")
    }

    private static func faults(in value: JSONValue, against schema: JSONValue, at path: String) -> [String] {
        if let name = schema["$ref"]?.text?.split(separator: "/").last {
            return document["components"]?["schemas"]?[String(name)].map { faults(in: value, against: $0, at: path) }
                ?? ["no schema \(name)"]
        }
        if let choices = schema["enum"]?.elements {
            return choices.contains(value) ? [] : ["\(path) is not one of its choices"]
        }
        guard !types(of: value).isDisjoint(with: schema["type"]?.text?.components(separatedBy: ";") ?? []) else {
            return ["\(path) has the wrong type"]
        }
        if let items = schema["items"] {
            return (value.elements ?? []).flatMap { faults(in: $0, against: items, at: path + "[]") }
        }
        let (found, known) = (members(value), members(schema["properties"]))
        let missing = (schema["required"]?.elements ?? []).compactMap(\.text).filter { found[$0] == nil }
        return missing.map { "\(path).\($0) is missing" }
            + found.flatMap { name, member in
                known[name].map { faults(in: member, against: $0, at: "\(path).\(name)") }
                    ?? (known.isEmpty ? [] : ["\(path).\(name) is not described"])
            }
    }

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

    private static func members(_ value: JSONValue?) -> [String: JSONValue] {
        if case .object(let members) = value { members } else { [:] }
    }
}
