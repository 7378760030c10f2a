import Foundation
import HereaboutsFuzz
import Testing

@Suite(.serialized) struct FuzzTests {
    /// A seed that its parser refused would leave the fuzzer at the door. A finding once trapped or hung.
    @Test(arguments: Parser.allCases.map(\.rawValue)) func everySeedIsReadAndNoFindingTraps(name: String) throws {
        let (parser, folder) = (try #require(Parser(rawValue: name)), Checkout.path("Tests/Fixtures/fuzz/\(name)"))
        let files = try FileManager.default.contentsOfDirectory(atPath: folder).sorted()
        #expect(!files.isEmpty)
        for file in files {
            let data = try Data(contentsOf: URL(fileURLWithPath: "\(folder)/\(file)"))
            do {
                try parser.read(data)
            } catch {
                #expect(file.hasPrefix("finding"), "\(file): \(error)")
            }
        }
    }
}
