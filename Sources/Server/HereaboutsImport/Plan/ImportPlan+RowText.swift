import HereaboutsText
import HereaboutsWire

// The words of each row, in which places can be looked for.
extension ImportPlan.Source {
    /// The headings of a column that holds a whole article, starting with the best, without case or punctuation.
    private static let bodyHeadings = [
        "content", "postcontent", "contentrendered", "contenthtml", "contenttext", "body", "bodyhtml", "bodytext",
        "articlebody", "fulltext", "storytext", "text", "html",
    ]

    /// The column that holds whole articles. Nil if there is none, as in a file of posts, whose rows have their own.
    static func bodyColumn(of records: Records) -> Int? {
        guard !records.arePosts else { return nil }
        let headings = records.columns.map(\.lowercasedAlphanumerics)
        return bodyHeadings.lazy.compactMap(headings.firstIndex(of:)).first
    }

    /// A row's title as plain text. It is empty if the row has none, or is not for the public.
    package func title(at rowIndex: Int) -> String {
        guard records.rows[rowIndex].restriction == nil else { return "" }
        return fields(at: rowIndex)[.title] ?? ""
    }

    /// A row's whole text, as ``ImportedStory/fullText`` describes it.
    package func fullText(at rowIndex: Int) -> String {
        body(at: rowIndex)?.plainText ?? ""
    }

    /// A row's address as it is written, with commas between the columns that hold it. It is empty if there is none.
    package func addressText(at rowIndex: Int) -> String {
        let fields = fields(at: rowIndex)
        guard let street = fields[.address] else { return "" }
        let town = [PlaceField.city, .state, .postalCode].compactMap { fields[$0] }
        return ([street] + town).joined(separator: ", ")
    }

    /// Why a row of a table cannot be trusted, as when a stray separator has shifted its cells. Nil if it can be.
    package func fault(at rowIndex: Int) -> InputError? {
        guard records.fileFormat.isTable, case .unreadable(let cause) = records.rows[rowIndex].geometry else {
            return nil
        }
        return error(at: rowIndex, cause)
    }

    /// A row's article, or else its blurb. Nil if its source keeps it or its location from the public, since its words
    /// could give that location away.
    func body(at rowIndex: Int) -> ArticleBody? {
        let row = records.rows[rowIndex]
        guard row.restriction == nil else { return nil }
        let article = row.body ?? ArticleBody(text: row.cells[bodyColumn])
        return article ?? ArticleBody(text: row.cells[mapping[.blurb]], isSummary: true)
    }
}
