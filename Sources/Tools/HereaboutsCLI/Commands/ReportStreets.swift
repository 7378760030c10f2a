import HereaboutsGeo
import HereaboutsSimulator

#if SERVER
    import HereaboutsCartography
    import HereaboutsMaps
#endif

/// The streets that `simulate` and `journal` put in their reports, when `--data` names a folder with a local map.
struct ReportStreets {
    /// It has no environment variable, so that a report never grows by megabytes unasked.
    static let option = Option("--data", "DIR", summary: "Draw the report's streets from this data folder's local map.")

    #if SERVER
        /// This keeps a report to a size that can be mailed.
        private static let mostImages = 160

        /// Nil without `--data`.
        private let baseMap: BaseMap?

        /// Opens the map, so that a wrong folder is reported before any long work.
        init(_ arguments: Arguments, reportOption: Option) throws {
            guard arguments.has(Self.option) else {
                baseMap = nil
                return
            }
            guard arguments.has(reportOption) else { throw UsageError("--data needs \(reportOption.flag).") }
            baseMap = try DatabaseLocation(arguments).withLocalMap { map, _ in try map.baseMap() }
        }

        /// Pictures of the streets round some paths, the widest first.
        func images(along paths: [[Coordinate]]) throws -> [StreetImage] {
            guard let baseMap else { return [] }
            let tiles = baseMap.tiles(along: paths, atMost: Self.mostImages)
            if tiles.isEmpty {
                Console.note("The report has no streets, since the local map does not cover the trace.")
            }
            return try tiles.map { tile in
                let png = try baseMap.png(of: tile, density: .single)
                return StreetImage(png: png, northWest: tile.northWest, southEast: tile.southEast)
            }
        }
    #else
        init(_ arguments: Arguments, reportOption: Option) throws {
            if arguments.has(Self.option) { throw UsageError("--data needs a build that has the server.") }
        }

        func images(along paths: [[Coordinate]]) throws -> [StreetImage] { [] }
    #endif
}
