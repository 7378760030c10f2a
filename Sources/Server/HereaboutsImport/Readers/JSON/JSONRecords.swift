import HereaboutsText

/// Reads JSON of any kind that holds places or posts: GeoJSON, one record to a line, or a list inside an object.
enum JSONRecords {
    /// - Parameter chosenSystem: For geometries that state no system, and are not in degrees.
    static func records(in file: TextFile, chosenSystem: String?) throws(InputError) -> Records {
        let (root, recordLines) = try parse(file)
        guard root["type"]?.text != "Topology" else { throw file.error("this is TopoJSON. Export it as GeoJSON") }
        var records: Records
        if let posts = PostFormats.records(in: root, file: file.name, lines: recordLines) {
            records = posts
        } else if case let layers = FeatureLayer.all(in: root), !layers.isEmpty {
            let format = root["type"]?.text == "umap" ? "uMap" : layers[0].isArcGIS ? "ArcGIS JSON" : "GeoJSON"
            records = Records(file: file.name, format: format)
            for layer in layers {
                let lines = layers.count == 1 ? recordLines["features"] : nil
                try add(layer, lines: lines, chosenSystem: chosenSystem, to: &records, file)
            }
        } else {
            records = try self.records(inListOf: root, lines: recordLines, file)
        }
        records.noteFurtherPages(in: root)
        return records
    }

    private static func add(
        _ layer: FeatureLayer, lines: [Int]?, chosenSystem: String?, to records: inout Records, _ file: TextFile
    ) throws(InputError) {
        let statedSystem: String?
        do {
            statedSystem = try layer.system
        } catch {
            throw file.error("\(error)")
        }
        let earlierRows = records.rows.count
        for (feature, row) in zip(layer.features, rows(of: layer.features, lines: lines)) {
            if layer.isArcGIS {
                ArcGIS.add(feature, line: earlierRows + row, layer: layer.name, system: statedSystem, to: &records)
            } else {
                let first = chosenSystem == nil ? nil : feature.firstGeometry?.firstPosition
                let isProjected = first.map { abs($0.y) > 90 } == true
                let system = statedSystem ?? (isProjected ? chosenSystem : nil)
                records.add(feature: feature, line: earlierRows + row, layer: layer.name, system: system)
            }
        }
        if layer.isFetchedFromElsewhere {
            records.note("its layer \((layer.name ?? "").quoted) is fetched from elsewhere, and was not followed")
        }
    }

    private static func records(inListOf root: JSONValue, lines: [String: [Int]], _ file: TextFile) throws(InputError)
        -> Records
    {
        let lists = RecordList.all(in: root)
        guard let list = lists.first else {
            throw file.error("this JSON is not GeoJSON, and holds no array of records")
        }
        var records = Records(file: file.name, format: "JSON")
        for (item, line) in zip(list.items, rows(of: list.items, lines: lines[list.name.lowercased()])) {
            records.add(feature: item, line: line, layer: nil, system: nil)
        }
        if let pair = list.items.first.flatMap(unlabelledPair) {
            records.note("\(pair.quoted) was read as latitude, then longitude. Check that on the map")
        }
        for other in lists.dropFirst() where other.hasPositions || other.parentPath == list.parentPath {
            guard !other.items.isEmpty else { continue }
            records.note("its list \(other.path.quoted) was left out. Only \(list.path.quoted) was read")
        }
        return records
    }

    /// Each record's line. If records share lines, their numbers are of more use.
    static func rows(of items: [JSONValue], lines: [Int]?) -> [Int] {
        guard let lines, Set(lines).count == items.count else { return items.indices.map { $0 + 1 } }
        return lines
    }

    /// A file with a whole record on each line reads as an array of them.
    private static func parse(_ file: TextFile) throws(InputError) -> (root: JSONValue, recordLines: [String: [Int]]) {
        let bytes = file.text.utf8
        let firstLine = bytes.drop { $0 <= UInt8(ascii: " ") }.prefix { $0 != UInt8(ascii: "\n") }
        let next = bytes[firstLine.endIndex...].first { $0 > UInt8(ascii: " ") }
        let isWholeRecord = firstLine.last { $0 > UInt8(ascii: " ") } == UInt8(ascii: "}")
        guard isWholeRecord, next == UInt8(ascii: "{") || bytes.first == recordSeparator else {
            var parser = JSONParser(bytes)
            return (try parser.document(file: file.name), parser.recordLines)
        }
        var parser = JSONParser(bytes.lazy.filter { $0 != recordSeparator })
        return (.array(try parser.sequence(file: file.name)), parser.recordLines)
    }

    /// RFC 8142 puts it before each record.
    private static let recordSeparator: UInt8 = 0x1E

    /// The name of a pair of numbers that could be read either way round.
    private static func unlabelledPair(in item: JSONValue) -> String? {
        guard case .object(let members) = item else { return nil }
        return members.first { name, value in
            JSONValue.latitudeFirstNames.contains(name.fieldName) && value.elements?.count == 2
                && value.elements?.allSatisfy { abs($0.text.flatMap(Double.init) ?? 99) <= 90 } == true
        }?.key
    }
}
