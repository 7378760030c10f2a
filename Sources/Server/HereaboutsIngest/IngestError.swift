import HereaboutsImport

/// Why an import, a followed site, the review queue or a search for an address refused a request. The description is a
/// sentence for the editor.
package enum IngestError: Error, CustomStringConvertible {
    case importNotFound
    case filesTooLarge
    case tooManyUnfinishedImports(limit: Int)
    /// Bytes were sent to an import that is no longer taking uploads, or for an index that is not in its list of files.
    case uploadNotExpected
    /// A part of a file runs past the size that was given for the file when the import began, or the part is empty.
    case uploadLargerThanDeclared
    /// A check, also called a dry run, was asked for while the import is being checked or run, or after it is done.
    case cannotCheckNow
    /// The import has had no dry run with its present options, or has already been run.
    case cannotRunNow

    /// No followed site (a feed or a WordPress site that is imported again on a schedule) has the id.
    case followNotFound

    /// What an editor tried to decide on the Review page is no longer waiting for a decision.
    case alreadySettled
    /// An editor and a story's source had both changed a field, and the editor chose the source's value. The source has
    /// changed again since the editor read that value.
    case sourceChangedAgain
    /// No learned name has the spelling.
    case nameNotFound

    case noGeocoder
    /// The public Nominatim geocoder allows requests from only one machine. Several servers (nodes) may share a
    /// database, and this is not the one that has the right to use the geocoder.
    case geocoderUsedByAnotherNode
    /// A search for an address could not get its turn at the geocoder soon enough.
    case geocoderBusy
    case geocoderFailed(cause: String)

    private static let bytesPerMegabyte = 1 << 20

    package var description: String {
        switch self {
        case .importNotFound: "there is no such import"
        case .filesTooLarge: "the files are larger than the limit of \(Records.largestBytes / Self.bytesPerMegabyte) MB"
        case .tooManyUnfinishedImports(let limit): "\(limit) imports are unfinished. Finish or discard one first"
        case .uploadNotExpected: "this import takes no such file now"
        case .uploadLargerThanDeclared: "the file is larger than it was said to be, or a part of it is empty"
        case .cannotCheckNow: "it is under way, or done"
        case .cannotRunNow: "it needs a dry run first, or has been run"
        case .followNotFound: "no such site is followed"
        case .alreadySettled: "that has been settled already"
        case .nameNotFound: "no such name has been learned"
        case .sourceChangedAgain: "its source has changed again. Read it once more"
        case .noGeocoder: "the settings have no map and no geocoder. Coordinates still work, such as 39.95, -75.16"
        case .geocoderUsedByAnotherNode:
            "the public Nominatim server allows one machine, and another node is using it. Try again"
        case .geocoderBusy: "the geocoder is busy. Try again shortly"
        case .geocoderFailed(let cause): "the geocoder failed: \(cause)"
        }
    }
}
