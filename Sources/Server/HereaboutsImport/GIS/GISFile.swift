import Foundation
import HereaboutsText

/// Reads Shapefiles and GeoPackages, through GDAL. A feature's row is its number in the file.
enum GISFile {
    static let shapefileSignature: [UInt8] = [0, 0, 0x27, 0x0A]
    static let geoPackageSignature = Array("SQLite format 3".utf8)
    /// Each takes a run of GDAL.
    private static let mostLayers = 50

    static func records(inShapefiles zip: Zip, _ options: ImportOptions) throws(InputError) -> Records {
        let gdal = try GDAL(reading: zip.name, with: "ESRI Shapefile")
        var records = Records(file: zip.name, format: "Shapefile")
        // This gives a plain message for a code that does not exist.
        if let code = options.coordinateSystem { _ = try gdal.coordinateSystem(code) }
        let stems = zip.names(endingIn: ".shp").map { String($0.dropLast(".shp".count)) }
        try checkCount(of: stems, in: zip.name)
        for (number, stem) in stems.enumerated() {
            // The parts get names of ours, so that none can be a path.
            for suffix in [".shp", ".shx", ".dbf", ".prj", ".cpg"] {
                guard let entry = zip.names.first(where: { $0.lowercased() == stem.lowercased() + suffix }) else {
                    guard suffix == ".prj" || suffix == ".cpg" else {
                        throw InputError(
                            file: zip.name, "it lacks \((stem + suffix).quoted). Zip all of the Shapefile's parts")
                    }
                    continue
                }
                let data = try zip.read(entry)
                guard suffix != ".prj" || !GDAL.namesOtherFiles(String(decoding: data, as: UTF8.self)) else {
                    guard options.coordinateSystem != nil else { throw Reprojection.unreadSystem(in: zip.name) }
                    continue
                }
                if suffix == ".prj", let chosen = options.coordinateSystem {
                    records.note("\(entry.quoted) states a coordinate system, and \(chosen) was used instead")
                }
                try gdal.write(data, as: "\(number)\(suffix)")
            }
            let encoding = options.encoding.map { ["-oo", "ENCODING=\($0.printable)"] } ?? []
            let features = try gdal.features(in: "\(number).shp", from: options.coordinateSystem, encoding)
            try add(features, ofLayer: String(stem.split(separator: "/").last ?? ""), to: &records)
        }
        return records
    }

    static func records(inGeoPackage data: Data, name: String, _ options: ImportOptions) throws(InputError) -> Records {
        let gdal = try GDAL(reading: name, with: "GPKG")
        try gdal.write(data, as: "file.gpkg")
        var records = Records(file: name, format: "GeoPackage")
        let layers = try gdal.layers(in: "file.gpkg")
        guard !layers.isEmpty else { throw InputError(file: name, "this GeoPackage has no layer with positions") }
        try checkCount(of: layers, in: name)
        for layer in layers {
            // GDAL would take these for an option, and for a file of options.
            guard !layer.hasPrefix("-"), !layer.hasPrefix("@") else {
                records.note("its layer \(layer.quoted) was left out. Give it a name that starts with a letter")
                continue
            }
            try add(
                gdal.features(in: "file.gpkg", from: options.coordinateSystem, [layer]), ofLayer: layer, to: &records)
        }
        return records
    }

    private static func checkCount(of layers: [String], in file: String) throws(InputError) {
        guard layers.count <= mostLayers else { throw InputError(file: file, "it has more than \(mostLayers) layers") }
    }

    private static func add(_ features: [Substring], ofLayer layer: String, to records: inout Records)
        throws(InputError)
    {
        for feature in features {
            let json = try JSONValue(parsing: String(feature), file: records.file)
            records.add(feature: json, line: records.rows.count + 1, layer: layer, system: nil)
        }
    }
}
