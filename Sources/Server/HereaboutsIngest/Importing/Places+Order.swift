import HereaboutsModel

// The order of a story's places, which for a tour is the order of its stops.
extension [Place] {
    /// The places in the order of a list of ids. One that the list lacks comes straight after the place that it follows
    /// in `otherOrder`, or else last.
    func ordered(by order: [String], otherwiseBy otherOrder: [String] = []) -> [Place] {
        let placesByID = byID
        let leadingIDs = order.filter { placesByID[$0] != nil }
        let isLeading = Set(leadingIDs)

        // The key nil is for the places that come before any of the leading ones.
        var followersByID: [String?: [String]] = [:]
        var lastLeadingID: String?
        for id in otherOrder {
            if isLeading.contains(id) {
                lastLeadingID = id
            } else {
                followersByID[lastLeadingID, default: []].append(id)
            }
        }

        var ids = followersByID[nil] ?? []
        for id in leadingIDs { ids += [id] + (followersByID[id] ?? []) }
        let positions = Dictionary(zip(ids, 0...)) { first, _ in first }
        return sorted { (positions[$0.id] ?? .max) < (positions[$1.id] ?? .max) }
    }

    /// Whether the places that both lists have are in the same order.
    func isInSameOrder(as other: [Place]) -> Bool {
        let sharedIDs = Set(map(\.id)).intersection(other.map(\.id))
        return map(\.id).filter(sharedIDs.contains) == other.map(\.id).filter(sharedIDs.contains)
    }
}
