import HereaboutsStore
import HereaboutsStories
import HereaboutsText
import HereaboutsWire

/// A deal with its status and its funnel, as the editor's page of deals lists it.
package struct PostedDeal: JSONConvertible {
    private static let mostListed = 100

    package let json: JSONValue

    /// The deals that were posted last, the newest first.
    ///
    /// - Parameter retailerID: Nil for the newsroom. A retailer sees only its own shops' deals, with rounded counts.
    package static func newest(forRetailer retailerID: String?, in connection: Connection) throws -> [PostedDeal] {
        let ids = try connection.deals.newestIDs(ownedBy: retailerID, limit: mostListed)
        return try ids.compactMap(connection.stories.record(id:)).map { record in
            let exact = try connection.funnels.funnel(ofDeal: record.id)
            let funnel = retailerID == nil ? exact : exact.rounded()
            return PostedDeal(json: try record.story.head + ["status": record.status.rawValue, "funnel": funnel])
        }
    }
}
