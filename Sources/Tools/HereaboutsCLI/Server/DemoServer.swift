import Foundation
import HereaboutsHTTP
import HereaboutsImport
import HereaboutsIngest
import HereaboutsService
import HereaboutsSite
import HereaboutsStore
import HereaboutsText

extension Demo {
    /// Imports the places into a throwaway database, and serves it on this machine for as long as `body` runs.
    func serving<Value>(_ places: TextFile, _ body: (URL?) throws -> Value) throws -> Value {
        let folder = FileManager.default.temporaryDirectory.appendingPathComponent("hereabouts-demo-\(UUID())")
        defer { try? FileManager.default.removeItem(at: folder) }
        let database = try Database(folder: folder.path)
        var options = ImportOptions()
        options.isPublishing = true
        let records = try Records(name: places.name, data: Data(places.text.utf8))
        _ = try database.edit(at: Date(), Importer([records], options: options).run)
        let server = try HTTPServer(
            host: "127.0.0.1", port: 0, responder: Service(site: Site(database: database), log: Log { _ in }))
        defer { server.stop() }
        return try body(URL(string: "http://127.0.0.1:\(server.port)"))
    }
}
