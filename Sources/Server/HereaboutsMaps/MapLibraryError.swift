/// Why a request about the local map is refused. Faults in an extract itself are `MapError`s.
package enum MapLibraryError: Error, Equatable, CustomStringConvertible {
    case noMap
    /// The extract has far fewer of something than the map in use. An admin may confirm that this is meant.
    case muchSmaller(file: String, things: String, count: Int, presentCount: Int)
    /// Two imports ran at once, and the other finished first.
    case replacedMeanwhile
    case extractTooLarge(file: String, largestMegabytes: Int)
    case uploadNotFound
    /// A part is out of order, or goes past the size that was declared.
    case unexpectedPart(expectedStart: Int)
    case uploadIncomplete
    case buildUnderWay

    package var description: String {
        switch self {
        case .noMap:
            "there is no local map. Upload an extract under Settings, or run hereabouts map import"
        case .muchSmaller(let file, let things, let count, let presentCount):
            "\(file): it has far fewer \(things) than the map in use (\(count) against \(presentCount)), "
                + "so it may have been cut off"
        case .replacedMeanwhile:
            "the map was changed by someone else during this import. Try again"
        case .extractTooLarge(let file, let largestMegabytes):
            "\(file): it is larger than \(largestMegabytes) MB. Choose an extract of a smaller region"
        case .uploadNotFound:
            "this upload has been cancelled or replaced. Choose the extract again"
        case .unexpectedPart(let expectedStart):
            "the next part must start at byte \(expectedStart), and must end within the extract's stated size"
        case .uploadIncomplete:
            "the extract was not uploaded whole. Choose it again"
        case .buildUnderWay:
            "a map is being built. Wait for it, or cancel it"
        }
    }
}
