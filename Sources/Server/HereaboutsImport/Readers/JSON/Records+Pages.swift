import HereaboutsText

// Notices that a JSON document is one page of an API's answer.
extension Records {
    private static let totalNames: Set = [
        "total", "totalcount", "totalitems", "totalfeatures", "totalresults", "totalelements", "totalrecords",
        "numbermatched", "numfound", "nhits", "found", "odatacount",
    ]
    private static let pageCountNames: Set = ["pages", "totalpages", "pagecount", "lastpage", "numpages"]
    private static let nextNames: Set = [
        "next", "nexturl", "nextpage", "nextpageurl", "nextpagetoken", "nextcursor", "nextlink", "odatanextlink",
        "exceededtransferlimit", "hasmore", "hasnextpage",
    ]
    /// As in `metadata.resultset.count`.
    private static let deepestPaging = 3

    mutating func noteFurtherPages(in root: JSONValue) {
        var total: Int?
        // This may be of the whole, or only of the page.
        var count = 0
        var hasNext = root["links"]?.elements?.contains { $0["rel"]?.text == "next" } == true
        for (name, value) in Self.members(roundListsIn: root, depth: 1) {
            let number = value.text.flatMap { Int($0) }
            if Self.totalNames.contains(name), let number { total = max(total ?? 0, number) }
            if name == "count", let number { count = max(count, number) }
            if Self.pageCountNames.contains(name), number ?? 0 > 1 { hasNext = true }
            if Self.nextNames.contains(name), !["", "false", "0"].contains((value["href"] ?? value).text ?? "") {
                hasNext = true
            }
            // Airtable's offset is a token, which it leaves out of the last page.
            if name == "offset", number == nil, value.filledText != nil { hasNext = true }
        }
        let size = total ?? count
        // CKAN links to a next page even from its last, so a total settles the matter.
        guard size > rows.count || hasNext && total == nil else { return }
        let words = size > rows.count ? "has \(rows.count) of \(size) records" : "says that there are more records"
        note("this is one page of more: it \(words). Download the whole, or import each page")
    }

    /// The members of an object and of the objects in it, but of none that is in a list.
    private static func members(roundListsIn object: JSONValue, depth: Int) -> [(name: String, value: JSONValue)] {
        // A lone feature's properties are its own affair.
        guard case .object(let members) = object, depth <= deepestPaging, object["type"]?.text != "Feature" else {
            return []
        }
        return members.flatMap {
            [($0.key.fieldName, $0.value)] + self.members(roundListsIn: $0.value, depth: depth + 1)
        }
    }
}
