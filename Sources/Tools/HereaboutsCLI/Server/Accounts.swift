import Foundation
import HereaboutsAccounts
import HereaboutsText

struct Accounts: Command {
    private static let role = Option("--role", "NAME", summary: "admin, editor (the default), contributor or retailer.")

    static let help = Help(
        name: "accounts", synopsis: "list | add EMAIL | reset EMAIL [OPTIONS]",
        summary: "List and add the editor's accounts, and reset a password",
        details: """
            add and reset print a link at which the person chooses a password. It works once, for three days. If the site has
            no public address in its settings, put your server's address before it.
            """,
        options: Storage.options + [role],
        examples: [
            "hereabouts accounts reset desk@example.org", "hereabouts accounts add desk@example.org --role admin",
        ])

    private let storage: Storage
    private let words: [String]
    private let role: Account.Role

    init(_ arguments: Arguments) throws(UsageError) {
        (storage, words) = (try Storage(arguments), arguments.operands)
        role = try arguments.choice(Self.role, among: Account.Role.allCases.map { ($0.rawValue, $0) }) ?? .editor
        guard words == ["list"] || words.count == 2 && ["add", "reset"].contains(words[0]) else {
            throw UsageError("Say accounts list, accounts add EMAIL or accounts reset EMAIL.")
        }
    }

    func run() throws {
        let database = try storage.open(creating: words[0] == "add")
        guard words.count == 2 else {
            return try Console.print(
                lines: Console.table(
                    [["Email", "Name", "Role"]]
                        + database.read { try $0.accounts.all() }.map { [$0.email, $0.name, $0.role.rawValue] }))
        }
        let link = try database.write { connection in
            let existing = try connection.accounts.account(email: words[1])
            guard (existing == nil) == (words[0] == "add") else {
                throw InputError(
                    file: storage.name,
                    existing == nil
                        ? "no account has that address. accounts list shows them"
                        : "that address has an account already")
            }
            return try connection.people.makeLink(
                for: existing ?? connection.people.add(email: words[1], name: nil, role: role), at: Date())
        }
        Console.note(
            "Open this\(link.hasPrefix("/") ? " on the server" : "") to choose a password. It works once, for three days:"
        )
        try Console.print(link)
    }
}
