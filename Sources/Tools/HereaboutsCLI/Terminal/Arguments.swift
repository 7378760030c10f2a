import Foundation
import HereaboutsText

/// A command's words, sorted into flags and operands. A value follows its flag after a space or `=`.
struct Arguments {
    private(set) var operands: [String] = []
    private var values: [String: String] = [:]
    private var typed: Set<String> = []

    init(_ words: [String], for help: Help) throws(UsageError) {
        var words = words[...]
        while let word = words.popFirst() {
            if word == "--" {
                operands += words
                break
            }
            guard word.hasPrefix("-"), word != "-" else {
                operands.append(word)
                continue
            }
            let parts = word.split(separator: "=", maxSplits: 1, omittingEmptySubsequences: false).map(String.init)
            guard let option = help.options.first(where: { $0.flag == parts[0] }) else {
                let hint = parts[0].closest(among: help.options.map(\.flag) + ["--help"]).map { " Did you mean \($0)?" }
                throw UsageError("\(help.name) has no option \(parts[0].quoted).\(hint ?? "")")
            }
            guard values[option.flag] == nil else { throw UsageError("\(option.flag) is given twice.") }
            guard let placeholder = option.value else {
                guard parts.count == 1 else { throw UsageError("\(option.flag) takes no value.") }
                values[option.flag] = ""
                continue
            }
            let value = parts.count == 2 ? parts[1] : words.first?.hasPrefix("--") == false ? words.popFirst() : nil
            guard let value, !value.isEmpty else { throw UsageError("\(option.flag) needs a value: \(placeholder).") }
            values[option.flag] = value
        }
        typed = Set(values.keys)
        for option in help.options where values[option.flag] == nil {
            guard let value = option.variable.flatMap({ ProcessInfo.processInfo.environment[$0] }), !value.isEmpty
            else { continue }
            if option.value != nil || !["0", "false", "no", "off"].contains(value.lowercased()) {
                values[option.flag] = value
            }
        }
    }

    subscript(option: Option) -> String? { values[option.flag] }

    /// As opposed to its variable being set.
    func isTyped(_ option: Option) -> Bool { typed.contains(option.flag) }

    func has(_ option: Option) -> Bool { self[option] != nil }

    func required(_ option: Option) throws(UsageError) -> String {
        guard let value = self[option] else { throw UsageError("\(option.flag) \(option.value ?? "") is required.") }
        return value
    }

    /// - Parameter expected: What the value must be, for the error.
    func value<Value>(_ option: Option, _ expected: String, parse: (String) -> Value?) throws(UsageError) -> Value? {
        guard let text = self[option] else { return nil }
        guard let value = parse(text) else { throw UsageError("\(option.flag) \(text.quoted) is not \(expected).") }
        return value
    }

    func choice<Value>(_ option: Option, among choices: [(name: String, value: Value)]) throws(UsageError) -> Value? {
        guard let text = self[option] else { return nil }
        guard let choice = choices.first(where: { $0.name == text.lowercased() }) else {
            throw UsageError("\(option.flag) cannot be \(text.quoted). \(text.suggestion(among: choices.map(\.name)))")
        }
        return choice.value
    }

    /// - Parameter missing: The error if there is none.
    func onlyOperand(or missing: String) throws(UsageError) -> String {
        try allowOperands(upTo: 1)
        guard let operand = operands.first else { throw UsageError(missing) }
        return operand
    }

    func allowOperands(upTo count: Int) throws(UsageError) {
        if let extra = operands.dropFirst(count).first { throw UsageError("\(extra.quoted) was not expected.") }
    }
}
