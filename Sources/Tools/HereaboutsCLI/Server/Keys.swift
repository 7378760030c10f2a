import Foundation
import HereaboutsAccounts
import HereaboutsText

struct Keys: Command {
    private enum Action {
        case create(name: String, APIKey.Scope)
        case list
        case revoke(id: String)
    }

    private static let scope = Option(
        "--scope", "NAME",
        summary:
            "read, draft (also edit drafts), publish (also edit what is public; the default) or admin (also the config)."
    )

    static let help = Help(
        name: "keys", synopsis: "create NAME | list | revoke ID [OPTIONS]", summary: "Make, list and revoke API keys",
        details: "A new key is printed once, and only its hash is kept. A running server sees a change at once.",
        options: Storage.options + [scope],
        examples: [
            "hereabouts keys create newsroom", "hereabouts keys create intern --scope draft",
            "hereabouts keys revoke 1a2b3c4d",
        ])

    private let storage: Storage
    private let action: Action

    init(_ arguments: Arguments) throws(UsageError) {
        storage = try Storage(arguments)
        let scope = try arguments.choice(Self.scope, among: APIKey.Scope.allCases.map { ($0.rawValue, $0) })
        switch (arguments.operands.first, arguments.operands.count) {
        case ("create", 2): action = .create(name: arguments.operands[1], scope ?? .publish)
        case ("list", 1): action = .list
        case ("revoke", 2): action = .revoke(id: arguments.operands[1])
        default: throw UsageError("Say keys create NAME, keys list or keys revoke ID.")
        }
    }

    func run() throws {
        switch action {
        case .create(let name, let scope):
            let new = try storage.open(creating: true).write {
                try $0.apiKeys.create(named: name, scope: scope, at: Date())
            }
            Console.note(
                "Key \(new.key.id) has the scope \(scope.rawValue). Keep it now, since it cannot be shown again:")
            try Console.print(new.secret)
        case .list:
            let rows = try storage.open(creating: false).read { try $0.apiKeys.all() }.map { key in
                [key.name, key.id, key.scope.rawValue]
                    + [key.created, key.revoked].map { String($0?.iso8601.prefix(10) ?? "-") }
            }
            try Console.print(lines: Console.table([["Name", "ID", "Scope", "Made", "Revoked"]] + rows))
        case .revoke(let id):
            guard try storage.open(creating: false).write(.urgent, { try $0.apiKeys.revoke(id: id, at: Date()) }) else {
                // What was given may be a whole key, so it is not repeated.
                throw InputError(file: storage.name, "no key has that id. keys list shows the ids")
            }
            try Console.print("Key \(id) is revoked.")
        }
    }
}
