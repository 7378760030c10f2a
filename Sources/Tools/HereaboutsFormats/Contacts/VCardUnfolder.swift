import HereaboutsText

/// Splits a vCard file into properties for ``VCardReader``, joining each line with the lines that continue it.
///
/// The standard calls that unfolding.
enum VCardUnfolder {
    private static let byteOrderMark: [UInt8] = [0xEF, 0xBB, 0xBF]
    private static let cardBoundaries = [VCardProperty.beginLine, VCardProperty.endLine]

    static func forEachProperty(in bytes: [UInt8], file: String, _ take: (VCardProperty) -> Void) throws(InputError) {
        var current: VCardProperty?
        for (number, line) in zip(1..., try lines(of: bytes, file: file)) {
            if current?.absorb(line) == true { continue }
            let isBlank = line.allSatisfy { $0 <= ASCII.space }
            if isBlank { continue }

            if let current { take(current) }
            current = VCardProperty(line, line: number)
        }
        if let current { take(current) }
    }

    fileprivate static func isCardBoundary(_ line: ArraySlice<UInt8>) -> Bool {
        guard line.count <= VCardProperty.beginLine.utf8.count else { return false }
        return cardBoundaries.contains(String(decoding: line, as: UTF8.self).uppercased())
    }

    /// Splits the file at its line feeds, and drops all returns before each, since some exports write two. A file with
    /// no line feeds is split at its returns, as old exports need. Any line may start with a byte order mark if files
    /// were joined, and that is dropped too.
    private static func lines(of bytes: [UInt8], file: String) throws(InputError) -> [ArraySlice<UInt8>] {
        let lineEnd = bytes.contains(ASCII.lineFeed) ? ASCII.lineFeed : ASCII.carriageReturn
        guard bytes.count(where: { $0 == lineEnd }) <= RowReader.mostRows else {
            throw InputError(file: file, "it has more than \(RowReader.mostRows) lines")
        }
        return bytes.split(separator: lineEnd, omittingEmptySubsequences: false).map { line in
            var line = line.starts(with: byteOrderMark) ? line.dropFirst(byteOrderMark.count) : line
            while line.last == ASCII.carriageReturn { line.removeLast() }
            return line
        }
    }
}

extension VCardProperty {
    /// Takes the next line if it continues this property, and returns whether it did.
    fileprivate mutating func absorb(_ nextLine: ArraySlice<UInt8>) -> Bool {
        // In quoted-printable text, "=" at the end of a line says that the next one continues it.
        let endsInSoftBreak = value.last == ASCII.equals && isQuotedPrintable
        if endsInSoftBreak, !VCardUnfolder.isCardBoundary(nextLine) {
            value.removeLast()
            value += nextLine
            return true
        }

        let isIndented = nextLine.first == ASCII.space || nextLine.first == ASCII.tab
        if isIndented {
            if keepsValue { value += nextLine.dropFirst() }
            // The line may have been folded before its colon.
            if name == .missing { self = VCardProperty(value[...], line: line) }
            return true
        }

        // A photo is written in Base64, and its later lines are not always indented. They are told from a new property
        // by having no colon, and are thrown away.
        return isBase64 && !nextLine.contains(ASCII.colon)
    }
}
