import HereaboutsText

/// A rectangle of a workbook's cells, such as "B2:C3", which ``SheetOverlays`` reads for merged and linked cells.
struct CellRange {
    /// Excel's last column is XFD.
    private static let mostColumnLetters = 3
    private static let lettersInAlphabet = 26
    /// These bits of an ASCII letter, in either case, are its place in the alphabet.
    private static let alphabetPositionMask: UInt8 = 0b1_1111

    /// The numbers that the sheet gives the range's rows, counted from 1. The importer calls such a number a *line*.
    let lines: ClosedRange<Int>
    /// The index of the leftmost column, counted from 0. The width is not kept, because a merged value or a link is
    /// applied to this column only.
    let firstColumn: Int

    /// Reads two corners, as in "B2:C3", or one cell. Nil if the text is neither.
    init?(_ reference: String) {
        let corners = reference.split(separator: ":")
        // A row number that is too large for `Int32` is left out, like one that is not a number.
        let lineNumbers = corners.compactMap { Int32($0.drop(while: \.isLetter)) }
        guard let top = lineNumbers.min(), let bottom = lineNumbers.max() else { return nil }
        guard let left = corners.map(Self.columnIndex).min(), left >= 0 else { return nil }
        lines = Int(top)...Int(bottom)
        firstColumn = left
    }

    /// The column of a reference, counted from 0, so that "B2" gives 1. A reference with no letters gives -1.
    static func columnIndex(of reference: Substring) -> Int {
        let letters = reference.utf8.prefix { !$0.isDigit }.prefix(mostColumnLetters)
        // The letters are a number in base 26, in which A is 1, Z is 26 and AA is 27.
        var number = 0
        for letter in letters {
            number = number * lettersInAlphabet + Int(letter & alphabetPositionMask)
        }
        return number - 1
    }
}
