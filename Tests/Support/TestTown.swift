#if SERVER
    import Foundation
    import HereaboutsGeo
    import HereaboutsOSM

    /// An invented town, Alderwick, as an extract and as a map. Both are made once, and shared by all tests.
    ///
    /// Positions are (east, north) in metres, as `Coordinate.at` takes them.
    ///
    /// Six avenues run from north -400 to 600: 1st at east 0, 2nd at 200, and so on to 6th at 1000. Each is two
    /// streets, such as "North 2nd Avenue" and "South 2nd Avenue", which meet at Main Street. Six streets cross them,
    /// from east 0 to 1000:
    ///
    /// | North | Street | House numbers, which stand 15 m from it |
    /// |---|---|---|
    /// | 600 | Orchard Road | None |
    /// | 400 | Washington Street | None |
    /// | 200 | Chestnut Street | 100 at east 10 and 198 at east 190, with the even ones between interpolated |
    /// | 0 | Main Street, also Route 9 | 100, 110 … 590 on the north side, and 101, 111 … 591 on the south |
    /// | -200 | Mill Lane, once Tannery Lane | One building at east 100 with 4 and 6 |
    /// | -400 | Lindenstraße | 1 to 20, with number n at east 10 n |
    ///
    /// On Main Street each block has a hundred numbers, and number n is at east 2 (n - 100) + 10. Each even one is a
    /// building. North 2nd Avenue has 10, 20 … 190, with n at north n. The postcode is 19999, or 52999 in Lindenstraße.
    ///
    /// | Place | Where |
    /// |---|---|
    /// | Juniper Park, also The Green, in Wikidata, and crossed by Juniper Walk | (420, 220) to (580, 380) |
    /// | Alderwick High School | (620, 20) to (780, 180) |
    /// | Heron Lake | (1100, 0) to (1500, 400), with an island from (1250, 150) to (1350, 250) |
    /// | Blue Kettle Café, at 250 Main Street | (310, 15) |
    /// | Bäckerei Müller | (100, -380) |
    /// | Marktplatz, a pedestrian square | (220, -380) to (300, -300) |
    /// | Foundry Hill, a neighbourhood | (800, 500) |
    /// | Alderwick, a town | (500, 100) |
    enum TestTown {
        static var extractPath: String { get throws { try built.get().extractPath } }
        /// The file of ``map``. Copy it before changing it.
        static var mapPath: String { get throws { try built.get().mapPath } }
        static var map: LocalMap { get throws { try built.get().map } }

        /// The town before it is written, for a test that adds to it.
        static var extract: ExtractWriter {
            var extract = ExtractWriter()
            addStreets(to: &extract)
            addAddresses(to: &extract)
            addPlaces(to: &extract)
            return extract
        }

        /// The corners of a rectangle, from (east, north) of its south-west corner and of its north-east corner.
        static func corners(_ low: (Double, Double), _ high: (Double, Double)) -> [Coordinate] {
            [.at(low.0, low.1), .at(high.0, low.1), .at(high.0, high.1), .at(low.0, high.1)]
        }

        private static let folder = FileManager.default.temporaryDirectory.appendingPathComponent("town-\(UUID())")

        private static let built = Result {
            try FileManager.default.createDirectory(at: folder, withIntermediateDirectories: true)
            atexit { try? FileManager.default.removeItem(at: TestTown.folder) }
            let extractPath = folder.appendingPathComponent("alderwick.osm.pbf").path
            let mapPath = folder.appendingPathComponent("alderwick.map").path
            try extract.write(to: extractPath)
            try MapBuilder.build(fromExtract: extractPath, named: "alderwick.osm.pbf", to: mapPath)
            return (extractPath: extractPath, mapPath: mapPath, map: try LocalMap(path: mapPath))
        }

        private static func addStreets(to extract: inout ExtractWriter) {
            let easts: [Double] = [0, 200, 400, 600, 800, 1000]
            for (east, ordinal) in zip(easts, ["1st", "2nd", "3rd", "4th", "5th", "6th"]) {
                extract.addWay(
                    through: [0, 200, 400, 600].map { .at(east, $0) },
                    tags: ["highway": "residential", "name": "North \(ordinal) Avenue"])
                extract.addWay(
                    through: [0, -200, -400].map { .at(east, $0) },
                    tags: ["highway": "residential", "name": "South \(ordinal) Avenue"])
            }

            let streets: [(north: Double, tags: [String: String])] = [
                (600, ["highway": "residential", "name": "Orchard Road"]),
                (400, ["highway": "tertiary", "name": "Washington Street"]),
                (200, ["highway": "residential", "name": "Chestnut Street"]),
                (0, ["highway": "primary", "name": "Main Street", "ref": "Route 9"]),
                (-200, ["highway": "residential", "name": "Mill Lane", "old_name": "Tannery Lane"]),
                (-400, ["highway": "residential", "name": "Lindenstraße"]),
            ]
            // Each block is a way of its own, as is common on the real map.
            for (north, tags) in streets {
                for (start, end) in zip(easts, easts.dropFirst()) {
                    extract.addWay(through: [.at(start, north), .at(end, north)], tags: tags)
                }
            }
            extract.addWay(
                through: [.at(420, 220), .at(580, 380)], tags: ["highway": "footway", "name": "Juniper Walk"])
            extract.addArea(
                corners: corners((220, -380), (300, -300)),
                tags: ["highway": "pedestrian", "area": "yes", "place": "square", "name": "Marktplatz"])
        }

        private static func addAddresses(to extract: inout ExtractWriter) {
            for number in stride(from: 100, through: 590, by: 10) {
                let east = Double(2 * (number - 100) + 10)
                extract.addArea(
                    corners: corners((east - 5, 10), (east + 5, 20)),
                    tags: address("\(number)", "Main Street").merging(["building": "house"]) { $1 })
                extract.addNode(at: .at(east + 2, -15), tags: address("\(number + 1)", "Main Street"))
            }
            for number in stride(from: 10, through: 190, by: 10) {
                extract.addNode(at: .at(215, Double(number)), tags: address("\(number)", "North 2nd Avenue"))
            }
            for number in 1...20 {
                let position = Coordinate.at(Double(10 * number), number.isMultiple(of: 2) ? -385 : -415)
                extract.addNode(at: position, tags: address("\(number)", "Lindenstraße", postcode: "52999"))
            }
            extract.addArea(
                corners: corners((90, -190), (110, -180)),
                tags: address("4;6", "Mill Lane").merging(["building": "yes"]) { $1 })

            let first = extract.addNode(at: .at(10, 215), tags: address("100", "Chestnut Street"))
            let last = extract.addNode(at: .at(190, 215), tags: address("198", "Chestnut Street"))
            extract.addWay(nodes: [first, last], tags: ["addr:interpolation": "even"])
        }

        private static func addPlaces(to extract: inout ExtractWriter) {
            extract.addArea(
                corners: corners((420, 220), (580, 380)),
                tags: ["leisure": "park", "name": "Juniper Park", "alt_name": "The Green", "wikidata": "Q0"])
            extract.addArea(
                corners: corners((620, 20), (780, 180)), tags: ["amenity": "school", "name": "Alderwick High School"])

            let shore = extract.addArea(corners: corners((1100, 0), (1500, 400)))
            let island = extract.addArea(corners: corners((1250, 150), (1350, 250)))
            extract.addRelation(
                members: [.way(shore, role: "outer"), .way(island, role: "inner")],
                tags: ["type": "multipolygon", "natural": "water", "name": "Heron Lake"])

            let cafe = ["amenity": "cafe", "name": "Blue Kettle Café"]
            extract.addNode(at: .at(310, 15), tags: address("250", "Main Street").merging(cafe) { $1 })
            extract.addNode(at: .at(100, -380), tags: ["shop": "bakery", "name": "Bäckerei Müller"])
            extract.addNode(at: .at(800, 500), tags: ["place": "neighbourhood", "name": "Foundry Hill"])
            extract.addNode(at: .at(500, 100), tags: ["place": "town", "name": "Alderwick"])
        }

        private static func address(_ number: String, _ street: String, postcode: String = "19999") -> [String: String]
        {
            ["addr:housenumber": number, "addr:street": street, "addr:postcode": postcode, "addr:city": "Alderwick"]
        }
    }
#endif
