import Foundation
import HereaboutsFuzz
import Testing

/// Replays the fuzzer's saved inputs, which are in `Tests/Fixtures/fuzz`, in a folder for each parser.
///
/// A file whose name starts with "finding" once made its parser trap or hang. It may be refused, but must do neither.
/// Any other file is a seed that the fuzzer mutates. A seed must be valid, or fuzzing would get no further than the
/// parser's first checks.
@Suite(.serialized) struct FuzzTests {
    @Test(arguments: Parser.allCases.map(\.rawValue))
    func everySeedIsReadAndNoFindingTraps(parserName: String) throws {
        let parser = try #require(Parser(rawValue: parserName))
        let folder = Checkout.path("Tests/Fixtures/fuzz/\(parserName)")
        let fileNames = try FileManager.default.contentsOfDirectory(atPath: folder).sorted()
        #expect(!fileNames.isEmpty)

        for fileName in fileNames {
            let input = try Data(contentsOf: URL(fileURLWithPath: "\(folder)/\(fileName)"))
            do {
                try parser.read(input)
            } catch {
                #expect(fileName.hasPrefix("finding"), "the seed \(fileName) was refused: \(error)")
            }
        }
    }
}
