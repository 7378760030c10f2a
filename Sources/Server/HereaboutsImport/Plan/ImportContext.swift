import Foundation
import HereaboutsGeo

/// What an ``ImportPlan`` needs to know of the site that it is for. The server fills it in from its database.
package struct ImportContext {
    /// The area that an admin set, in which the site's places are expected.
    package var home: GeoCircle?
    /// The site's zone, for times that give none.
    package var timeZone: TimeZone?
    /// The categories whose stories need a person's approval.
    package var sensitiveCategories = CategoryMatcher([])
    package var now = Date()
    /// Some places that are on the map already.
    package var knownPoints: [Coordinate] = []
    /// Lists the stories that the site has already. It is called only if a spreadsheet may be joined to them.
    package var knownPosts: () throws -> PostIndex = { PostIndex() }

    package init() {}
}
