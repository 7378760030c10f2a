import HereaboutsImport

/// Which of the review queue's open rows an editor is looking at. With nothing set, it finds them all.
package struct ReviewFilter {
    /// Finds only the rows that are not on the map for this reason.
    package var doubt: Doubt?
    /// Finds only the posts with no location whose search has this outcome.
    package var finding: Finding?
    /// Words that must all be in a row's address, its story or its post's whole text.
    package var search: String

    package init(doubt: Doubt? = nil, finding: Finding? = nil, search: String = "") {
        self.doubt = doubt
        self.finding = finding
        self.search = search
    }
}
