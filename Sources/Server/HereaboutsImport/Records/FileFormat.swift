/// The format that some ``Records`` were read from. Each reader sets it, and the few rules that depend on a format ask
/// the properties here.
enum FileFormat: String, Sendable {
    // Tables
    case csv = "CSV"
    case tsv = "TSV"
    case workbook = "Excel workbook"
    /// A plain list of JSON objects that follows none of the JSON formats below.
    case json = "JSON"

    // Maps
    case geoJSON = "GeoJSON"
    /// A backup from the online map editor uMap.
    case uMap = "uMap"
    case arcGIS = "ArcGIS JSON"
    case kml = "KML"
    case gpx = "GPX"
    case shapefile = "Shapefile"
    case geoPackage = "GeoPackage"

    // Posts
    case rss = "RSS feed"
    case atom = "Atom feed"
    case jsonFeed = "JSON Feed"
    /// The XML file that WordPress's export tool writes.
    case wordPressExport = "WordPress export"
    /// A saved answer of WordPress's REST API.
    case wordPressPosts = "WordPress posts"
    /// Posts that the server fetched from a site's REST API, page by page.
    case wordPressSite = "WordPress site"
    /// Ghost and Arc XP are publishing systems.
    case ghost = "Ghost posts"
    case arcXP = "Arc XP stories"
    /// Omeka Classic and Omeka S publish the collections of museums and archives.
    case omekaClassic = "Omeka items"
    case omekaS = "Omeka S items"
    /// Curatescape is built on Omeka, and publishes stories about places.
    case curatescape = "Curatescape items"

    /// What a format's rows are.
    private enum Family {
        /// Cells alone, so a position has to be in a column.
        case table
        /// Places, each with a geometry beside its cells.
        case map
        /// Articles, which need not say where they are.
        case posts
    }

    private var family: Family {
        switch self {
        case .csv, .tsv, .workbook, .json:
            .table
        case .geoJSON, .uMap, .arcGIS, .kml, .gpx, .shapefile, .geoPackage:
            .map
        case .rss, .atom, .jsonFeed, .wordPressExport, .wordPressPosts, .wordPressSite, .ghost, .arcXP, .omekaClassic,
            .omekaS, .curatescape:
            .posts
        }
    }

    /// The name that an import's report shows.
    var name: String { rawValue }

    /// Whether the rows are plain cells, among which the import has to find the columns of positions.
    var isTable: Bool { family == .table }

    /// Whether the rows are articles from a feed or a publishing system.
    var holdsPosts: Bool { family == .posts }

    var isWordPress: Bool { [.wordPressExport, .wordPressPosts, .wordPressSite].contains(self) }

    /// Whether GDAL, an outside toolkit for map data, reads the file, and so has converted its geometries to degrees
    /// already.
    var isReadByGDAL: Bool { self == .shapefile || self == .geoPackage }
}
