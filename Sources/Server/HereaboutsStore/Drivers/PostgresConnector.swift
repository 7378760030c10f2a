import CPostgres
import Foundation

/// Opens the libpq connection of a ``PostgresSession``, with our default settings.
enum PostgresConnector {
    /// One of libpq's connection parameters.
    typealias Setting = (name: String, value: String)

    /// The settings that a URL may override. The timeouts make a server that has vanished show up as an error.
    private static let defaults: [Setting] = [
        ("connect_timeout", "3"),  // Seconds
        ("tcp_user_timeout", "10000"),  // Milliseconds
        // An idle connection is probed after `keepalives_idle`, and then once in every `keepalives_interval`.
        ("keepalives_idle", "10"),  // Seconds
        ("keepalives_interval", "3"),  // Seconds
        // If the URL names several hosts, this picks the primary, which is the one that takes writes.
        ("target_session_attrs", "read-write"),
        ("fallback_application_name", "hereabouts"),
    ]

    /// Tries to connect. The caller asks `PQstatus` whether that worked, and in either case must call `PQfinish`.
    ///
    /// - Parameters:
    ///   - url: The database's `postgres://` URL.
    ///   - extraDefaults: More settings that the URL may override, such as those for TLS.
    static func connect(to url: String, adding extraDefaults: [Setting]) throws(StoreError) -> OpaquePointer {
        // libpq takes the URL in place of `dbname`. Later settings override earlier ones, so the URL can change the
        // defaults, but cannot change the encoding.
        let settings = extraDefaults + defaults + [("dbname", url), ("client_encoding", "UTF8")]
        let expandsURLInDatabaseName: Int32 = 1

        let handle = withCStringList(settings.map(\.name)) { names in
            withCStringList(settings.map(\.value)) { values in
                PQconnectdbParams(names, values, expandsURLInDatabaseName)
            }
        }
        // libpq returns null only if it cannot allocate a connection, so this error's wording does not fit the cause.
        // A URL that really is malformed has already been refused by ``PostgresTLS``.
        guard let handle else { throw .malformedURL }
        return handle
    }

    /// Lends some strings as a list of C strings that ends in a null pointer.
    private static func withCStringList<Value>(_ strings: [String], _ body: ([UnsafePointer<CChar>?]) -> Value) -> Value
    {
        let copies = strings.map { strdup($0) }
        defer {
            for copy in copies {
                free(copy)
            }
        }
        return body(copies.map { UnsafePointer($0) } + [nil])
    }
}
