import Foundation
import HereaboutsStore
import HereaboutsText

/// A key to the editing API. Only the hash of its secret is kept.
package struct APIKey: JSONConvertible {
    /// Each scope includes those before it.
    package enum Scope: String, CaseIterable, Comparable, Sendable {
        case read, draft, publish, admin

        package static func < (a: Scope, b: Scope) -> Bool { allCases.prefix { $0 != b }.contains(a) }
    }

    package let id: String
    package let name: String
    package let scope: Scope
    package let created: Date
    package let revoked: Date?
    let hash: String

    /// A secret has 256 random bits, so a fast hash is as safe as a slow one.
    static func hash(of secret: String) -> String { Sodium.hash(Array(secret.utf8), count: 32) }

    package var json: JSONValue {
        ["id": id, "name": name, "scope": scope.rawValue, "created": created, "revoked": revoked]
    }
}

extension APIKey {
    fileprivate init(_ row: Row) {
        self.init(
            id: row.text(0), name: row.text(1), scope: Scope(rawValue: row.text(2)) ?? .read,
            created: Date(timeIntervalSince1970: row.double(4) ?? 0),
            revoked: row.double(5).map(Date.init(timeIntervalSince1970:)), hash: row.text(3))
    }

    init(_ fields: JSONFields) throws(FieldError) {
        self.init(
            id: try fields.required("id", .string), name: try fields.required("name", .string),
            scope: try fields.required("scope", .choice),
            created: try fields.required("created", .time), revoked: try fields.optional("revoked", .time),
            hash: try fields.required("hash", .string))
    }
}

extension Connection {
    private static let keys = "SELECT id, name, scope, hash, created, revoked FROM api_keys"

    package func keys() throws -> [APIKey] { try rows(Self.keys + " ORDER BY created, id", as: APIKey.init) }

    /// Returns the secret, which cannot be had again.
    package func makeKey(named name: String, scope: APIKey.Scope, at now: Date) throws -> (key: APIKey, secret: String)
    {
        guard (1...100).contains(name.unicodeScalars.count) else {
            throw FieldError("the name needs 1 to 100 characters", field: "name")
        }
        let id = Sodium.randomToken(bytes: 4)
        let secret = "hk_\(id)_\(Sodium.randomToken(bytes: 32))"
        let key = APIKey(id: id, name: name, scope: scope, created: now, revoked: nil, hash: APIKey.hash(of: secret))
        guard try add(key) else { return try makeKey(named: name, scope: scope, at: now) }
        return (key, secret)
    }

    /// False if there is no such key.
    package func revokeKey(_ id: String, at now: Date) throws -> Bool {
        try execute("UPDATE api_keys SET revoked = COALESCE(revoked, ?) WHERE id = ?", now.timeIntervalSince1970, id)
            > 0
    }

    /// False if the key is there already.
    @discardableResult
    func add(_ key: APIKey) throws -> Bool {
        try execute(
            "INSERT INTO api_keys VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING", key.id, key.name,
            key.scope.rawValue, key.hash,
            key.created.timeIntervalSince1970, key.revoked?.timeIntervalSince1970) > 0
    }

    func key(withSecret secret: String) throws -> APIKey? {
        try rows(Self.keys + " WHERE hash = ? AND revoked IS NULL", [APIKey.hash(of: secret)], as: APIKey.init).first
    }
}
