/// How far the reader has got with a tour, which is a story whose places are its stops.
///
/// Its stops are told only during a ``Walk`` that was started for it. This record outlasts that walk, so that the
/// reader can go on after a break or a relaunch. The stops themselves are in the ``Catalog``.
package struct Tour: Equatable, Sendable {
    package let storyID: String
    /// The ids of the stops that have been told, in the order of telling.
    package internal(set) var toldStopIDs: [String] = []
    /// The ids of the stops that the reader has chosen to leave out.
    package internal(set) var skippedStopIDs: Set<String> = []

    /// Whether a stop has been neither told nor skipped.
    func awaits(_ stopID: String) -> Bool {
        !toldStopIDs.contains(stopID) && !skippedStopIDs.contains(stopID)
    }
}
