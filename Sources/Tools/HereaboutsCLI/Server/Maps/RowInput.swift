import Foundation
import HereaboutsImport
import HereaboutsText

/// The file or web address that ``Geocode`` or ``Locate`` reads, in any format that ``Import`` takes.
struct RowInput {
    static let options = [Import.columnsOption, Import.sheetOption, Import.encodingOption, Import.allowPrivateOption]

    let pathOrURL: String
    private let arguments: Arguments
    private let importArguments: ImportArguments

    init(_ arguments: Arguments, messageIfMissing: String) throws(UsageError) {
        pathOrURL = try arguments.onlyOperand(or: messageIfMissing)
        self.arguments = arguments
        importArguments = try ImportArguments(arguments)
    }

    /// Reads every row, blank ones too, and warns of those that are faulty.
    func read(forSiteAt location: DatabaseLocation) throws -> ImportPlan.Source {
        var options = try importArguments.options(forSiteAt: location)
        options.keepsEverything = true
        let records = try Import.read(pathOrURL, options: options, arguments: arguments)
        let source = try ImportPlan([records], options: options).sources[0]
        Console.warn(records.notes + records.rows.indices.compactMap(source.fault))
        return source
    }
}

extension Progress {
    /// Calls `answer` with each index below `count`, on every core, and returns the results in order.
    func concurrentlyAnswer(count: Int, _ answer: @Sendable (Int) throws -> RowPlaces) throws -> [RowPlaces] {
        // The pieces are small, so that a few long posts cannot leave the other cores idle.
        let rowsPerPiece = 16
        defer { finish() }
        let results = (0..<count).chunked(by: rowsPerPiece).concurrentlyFlatMap { index in
            defer { advance(by: 1 / Double(count)) }
            return Result { try answer(index) }
        }
        return try results.map { try $0.get() }
    }
}
