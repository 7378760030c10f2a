import Foundation
import HereaboutsHTTP
import HereaboutsImport
import HereaboutsIngest
import HereaboutsPages
import HereaboutsService
import HereaboutsSite
import HereaboutsStore
import HereaboutsStories
import HereaboutsText

extension Demo {
    /// Imports the places into a throwaway database, and serves it on this machine for as long as `body` runs.
    ///
    /// `body` is given the server's URL, from which the demo's simulated phone fetches the places. The URL is optional
    /// only because `URL(string:)` returns an optional.
    func withLocalServer<Value>(_ places: TextFile, _ body: (URL?) throws -> Value) throws -> Value {
        try FileManager.default.withScratchFolder(prefix: "hereabouts-demo") { folder in
            let database = try Database(folder: folder)
            try Self.publish(places, in: database)

            let silentLog = Log { _ in }
            let service = Service(site: try Site(database: database), log: silentLog)
            // Port 0 lets the system choose a free port.
            let server = try HTTPServer(host: "127.0.0.1", port: 0, responder: service)
            defer { server.stop() }
            return try body(URL(string: "http://127.0.0.1:\(server.port)"))
        }
    }

    /// Writes the public site of some files of places, and returns the lines that say how to see it.
    func writeSite(of files: [TextFile], to folder: String) throws -> [String] {
        let appearance: JSONValue = [
            "name": "Philadelphia on Foot", "time_zone": "America/New_York",
            "tagline": "Landmarks from the Delaware to Boathouse Row, and a tour of Old City.",
        ]
        let report = try FileManager.default.withScratchFolder(prefix: "hereabouts-demo") { dataFolder in
            let database = try Database(folder: dataFolder)
            try database.edit(at: Date()) { _ = try $0.save(SiteSettings(JSONFields(appearance))) }
            for file in files { try Self.publish(file, in: database) }
            return try StaticSite.write(Site(database: database), to: folder)
        }
        guard report != nil else { return ["No site was written, since \(folder) has other files."] }
        return [
            "\(folder) is a paper's public site, with a tour. To see it at http://localhost:8000, run:",
            "    python3 -m http.server --bind 127.0.0.1 --directory \(folder)",
        ]
    }

    /// Imports a file of places as published stories, since phones are not sent drafts.
    private static func publish(_ places: TextFile, in database: Database) throws {
        var options = ImportOptions()
        options.isPublishing = true
        let records = try Records(name: places.name, data: Data(places.text.utf8))
        let importer = Importer([records], options: options)
        _ = try database.edit(at: Date(), importer.run)
    }
}
