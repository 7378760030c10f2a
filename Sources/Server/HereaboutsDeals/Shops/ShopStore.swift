import HereaboutsStore
import HereaboutsText

/// The `shops` table, which has a JSON document for each ``Shop``.
package struct ShopStore {
    let connection: Connection

    /// Every shop, in order of id.
    package func all() throws -> [Shop] {
        try connection.rows("SELECT id, document FROM shops ORDER BY id", as: Shop.init)
    }

    /// Nil if there is no such shop.
    package func shop(id: String) throws -> Shop? {
        try connection.rows("SELECT id, document FROM shops WHERE id = ?", [id], as: Shop.init).first
    }

    func insert(_ shop: Shop) throws {
        try connection.execute(
            "INSERT INTO shops (id, owner, document) VALUES (?, ?, ?)", shop.id, shop.owner, shop.json.line)
    }

    func delete(id: String) throws {
        try connection.execute("DELETE FROM shops WHERE id = ?", id)
    }
}

extension Connection {
    package var shops: ShopStore { ShopStore(connection: self) }
}

extension Shop {
    fileprivate init(_ row: Row) throws {
        let json = try JSONValue(parsing: row.text("document"), file: "a stored shop")
        try self.init(JSONFields(json), id: row.text("id"))
    }
}
