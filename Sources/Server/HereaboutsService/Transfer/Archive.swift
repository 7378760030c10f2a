import Foundation
import HereaboutsModel
import HereaboutsStore

/// Everything in a database as JSON lines: a header, the config, each key and story, and a last line that shows it whole.
package enum Archive {
    package static let version = 1
    /// Far more than a story within its limits can take.
    package static let longestLineBytes = 64 << 20

    package enum Item {
        case story(Story, StoryRecord.Status, updated: Date?)
        /// The config or a key.
        case setting((Edit) throws -> Void)
    }

    /// Whether a file that starts so is an archive.
    package static func recognizes(_ start: String) -> Bool { start.contains(#""format":"hereabouts""#) }

    package static func write(_ database: Database, line: (JSONValue) throws -> Void) throws {
        try database.read { connection in
            try line(["format": "hereabouts", "version": version])
            try line(["config": connection.config().config.json])
            for key in try connection.keys() { try line(["key": key.json + ["hash": key.hash]]) }
            try connection.forEach("SELECT \(StoryRecord.columns) FROM stories ORDER BY id") { row in
                guard case .object(var members) = StoryRecord(row).json else { return }
                // Versions belong to one database.
                members["version"] = nil
                try line(["story": JSONValue.object(members)])
            }
            try line(["end": true])
        }
    }

    /// Throws at the first line that is wrong, since only part of an archive would be a silent loss.
    ///
    /// - Parameter nextLine: Gives each line in turn, and nil at the end.
    package static func read(file: String, nextLine: () throws -> String?, each body: (Item, _ row: Int) throws -> Void)
        throws
    {
        var (row, hasEnded) = (0, false)
        while let line = try nextLine() {
            row += 1
            guard !line.allSatisfy(\.isWhitespace) else { continue }
            let item: Item?
            do {
                let json = try JSONValue(parsing: line, file: file)
                (item, hasEnded) = (try self.item(json), json["end"] != nil)
            } catch {
                throw InputError(file: file, row: row, (error as? InputError)?.message ?? "\(error)")
            }
            if let item { try body(item, row) }
        }
        guard hasEnded else { throw InputError(file: file, row: row, "the export is cut short. Nothing was imported") }
    }

    private static func item(_ json: JSONValue) throws(FieldError) -> Item? {
        let fields = try JSONFields(json)
        if let found = try fields.optional("version", .integer(in: 1...1_000_000)), found > version {
            throw FieldError("it has format \(found), and this release reads up to \(version). Upgrade it")
        }
        try fields.allowOnly(["format", "version", "config", "key", "story", "end"])
        if let story = try fields.optional("story", .object) {
            return .story(
                try Story(story), try story.required("status", .choice), updated: try story.optional("updated", .time))
        }
        if let key = try fields.optional("key", .object).map(APIKey.init) {
            return .setting { try $0.connection.restore(key) }
        }
        return try json["config"].map(Config.init).map { config in .setting { try $0.save(config) } }
    }
}
