import Foundation
import HereaboutsModel
import HereaboutsStories
import HereaboutsText

// Posting and stopping deals. A deal is stored as a story. A *retailer* is the account of a shop's owner, and the
// *newsroom* is the site's own staff. `label.summary` is the line by which the site's history lists the edit.
extension EditTransaction {
    /// Publishes a deal from a shop, and returns its id. Throws if a retailer has used the shop's quota.
    ///
    /// - Parameter owner: The id of the account that is posting it.
    package func postDeal(_ form: DealForm, owner: String) throws -> String {
        let deal = try form.checkedDeal()
        let shop = form.shop
        if form.retailerID != nil {
            let postedCount = try connection.deals.count(ofShop: shop.id, postedAfter: now - Seconds.perDay)
            guard postedCount < shop.dailyDeals else { throw DealError.quotaUsed(dailyDeals: shop.dailyDeals) }
        }
        label.summary = "Posted the deal \(deal.title.quoted)"
        // `.person` says that somebody chose this for this one story, unlike an import or a bulk edit.
        try save(deal, as: .published, by: .person, owner: owner)
        try connection.deals.setShop(of: deal.id, to: shop.id)
        return deal.id
    }

    /// Withdraws a deal.
    ///
    /// - Parameter retailerID: Nil for the newsroom, which may stop any deal. A retailer may stop only its own,
    ///   and is told that any other does not exist.
    package func stopDeal(id: String, byRetailer retailerID: String?) throws {
        guard let ownerID = try connection.deals.ownerID(ofDeal: id), retailerID == nil || retailerID == ownerID,
            let deal = try connection.stories.record(id: id)?.story
        else { throw DealError.dealNotFound }
        label.summary = "Stopped the deal \(deal.title.quoted)"
        try save(deal, as: .withdrawn, by: .person)
    }
}
