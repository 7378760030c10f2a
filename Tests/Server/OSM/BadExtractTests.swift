import Foundation
import HereaboutsGeo
import HereaboutsOSM
import Testing

/// An import that fails says why, keeps the map that was there, and leaves no other file.
@Suite struct BadExtractTests {
    private let scratch: Scratch
    private var extractURL: URL { scratch["town.osm.pbf"] }

    init() throws {
        scratch = try Scratch()
        try scratch.write("maps/map", "the old map")
    }

    private func build(progress: (Double) -> Bool = { _ in true }) throws -> MapSummary {
        try MapBuilder.build(
            fromExtract: extractURL.path, named: "Town", to: scratch["maps/map"].path, progress: progress)
    }

    private func expectRefusal(
        _ phrase: String, progress: (Double) -> Bool = { _ in true }, sourceLocation: SourceLocation = #_sourceLocation
    ) throws {
        expectError("Town", phrase, sourceLocation: sourceLocation) { try build(progress: progress) }
        let files = try FileManager.default.contentsOfDirectory(atPath: scratch["maps"].path)
        #expect(files == ["map"], sourceLocation: sourceLocation)
        #expect(try scratch.read("maps/map") == "the old map", sourceLocation: sourceLocation)
    }

    private func townBytes() throws -> Data {
        try Data(contentsOf: URL(fileURLWithPath: TestTown.extractPath))
    }

    /// Imports a shop whose name has one byte that no writer would put there.
    private func nameOfShop(withByte byte: UInt8) throws -> [String] {
        var extract = ExtractWriter.withOneStreet
        extract.addNode(at: .home, tags: ["amenity": "cafe", "name": "Odd#Shop"])
        try extract.write(to: extractURL.path, oddity: .uncompressed)
        var bytes = try Data(contentsOf: extractURL)
        let name = try #require(bytes.firstRange(of: Data("#Shop".utf8)))
        bytes[name.lowerBound] = byte
        try bytes.write(to: extractURL)
        _ = try build()
        return try LocalMap(path: scratch["maps/map"].path).places().map(\.name)
    }

    @Test func aMissingFileIsRefused() throws {
        try expectRefusal("No such file")
    }

    @Test(arguments: [("", "is empty"), ("x", "PBF format"), ("<?xml version='1.0'?><osm></osm>", "PBF format")])
    func anotherKindOfFileIsRefused(text: String, phrase: String) throws {
        try scratch.write("town.osm.pbf", text)
        try expectRefusal(phrase)
    }

    @Test func aFileThatIsCutInsideABlockIsRefused() throws {
        try townBytes().dropLast(20).write(to: extractURL)
        try expectRefusal("damaged or cut off")
    }

    @Test func aDamagedBlockIsRefused() throws {
        var bytes = try townBytes()
        bytes[bytes.count / 2] ^= 0xFF
        try bytes.write(to: extractURL)
        try expectRefusal("damaged or cut off")
    }

    @Test func aFileThatEndsBeforeItsStreetsIsRefused() throws {
        var extract = ExtractWriter()
        extract.addNode(at: .home, tags: ["shop": "books", "name": "Lone Books"])
        try extract.write(to: extractURL.path)
        try expectRefusal("no named streets")
    }

    @Test(arguments: [(ExtractWriter.Oddity.history, "history"), (.waysBeforeNodes, "osmium sort")])
    func aFileOfHistoryOrOutOfOrderIsRefused(oddity: ExtractWriter.Oddity, phrase: String) throws {
        try ExtractWriter.withOneStreet.write(to: extractURL.path, oddity: oddity)
        try expectRefusal(phrase)
    }

    @Test func anOversizedFileIsRefused() throws {
        try townBytes().write(to: extractURL)
        try FileHandle(forWritingTo: extractURL).truncate(atOffset: UInt64(MapBuilder.largestExtractBytes + 1))
        try expectRefusal("the limit is 500 MB")
    }

    @Test(arguments: [0, 0.5, 0.9, 1])
    func anImportCanBeCancelled(atShare share: Double) throws {
        try townBytes().write(to: extractURL)
        try expectRefusal("cancelled") { $0 < share }
    }

    @Test func progressRisesToOne() throws {
        try townBytes().write(to: extractURL)
        var shares: [Double] = []
        _ = try build { share in
            shares.append(share)
            return true
        }
        #expect(shares == shares.sorted())
        #expect(shares.last == 1)
    }

    @Test func aByteThatIsNotUTF8IsReplaced() throws {
        #expect(try nameOfShop(withByte: 0xFF) == ["Odd\u{FFFD}Shop"])
    }

    @Test func aZeroByteEndsAName() throws {
        #expect(try nameOfShop(withByte: 0) == ["Odd"])
    }
}
