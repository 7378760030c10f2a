import Foundation
import HereaboutsImport

/// Runs a fuzzer's input through an import's readers, with no database, for ``Parser``.
enum ImportInputs {
    private static let formFeed: Character = "\u{C}"
    /// The files in a workbook that has one sheet, `a`, in the order in which an input gives them.
    private static let workbookPartNames = [
        "xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/sharedStrings.xml", "xl/styles.xml", "xl/a.xml",
        "xl/_rels/a.xml.rels",
    ]

    /// Reads a file of whatever kind its bytes suggest, and makes each of its stories.
    static func readFile(_ data: Data) throws {
        let records = try Records(name: inputName, data: data)
        let plan = try ImportPlan([records], options: ImportOptions())
        for index in 0..<plan.storyCount {
            _ = plan.story(at: index) { _ in }
        }
    }

    static func readXML(_ data: Data) throws {
        try readFile(forcing(data, toStartWithOneOf: "<"))
    }

    static func readJSON(_ data: Data) throws {
        try readFile(forcing(data, toStartWithOneOf: "{["))
    }

    /// Zips the parts of a workbook, which are separated by form feeds, and reads that.
    ///
    /// The input is not a zip archive itself, because any change that the fuzzer made to one would fail its checksum.
    static func readWorkbook(parts text: String) throws {
        let parts = text.split(separator: formFeed)
        let files = zip(workbookPartNames, parts).map { name, part in (name: name, text: String(part)) }
        try readFile(Data(zipping: files))
    }

    /// Puts the first of the characters before the data, unless it starts with one of them already.
    ///
    /// A file of no known kind is read as CSV, so without this the fuzzer would stray from the reader under test.
    private static func forcing(_ data: Data, toStartWithOneOf characters: String) -> Data {
        if let firstByte = data.first, characters.utf8.contains(firstByte) {
            return data
        }
        return Data(characters.utf8.prefix(1)) + data
    }
}
