import Foundation
import HereaboutsText

/// Finds a post by its id, its address or its slug, however a spreadsheet spells them.
package struct PostIndex: Sendable {
    /// By the id that the post has in its source.
    private var ids: [String: String] = [:]
    private var hosts: Set<Substring> = []
    /// An empty id stands for a key that two posts share.
    private var byLink: [String: String] = [:]
    private var bySlug: [String: String] = [:]

    package init() {}

    package var isEmpty: Bool { ids.isEmpty }

    package mutating func add(id: String, link: String?, slug: String? = nil) {
        // Of two stories that had one id, a post is the one with a link.
        if case let own = id.withoutTwinMark, own == id ? ids[own] == nil : link != nil { ids[own] = id }
        let key = link.map(Self.key)
        if let key { hosts.insert(key.prefix { $0 != "/" && $0 != "?" }) }
        if let key { byLink[key] = byLink[key] ?? id == id ? id : "" }
        for slug in Set([slug.map(Self.key), key.flatMap(Self.slug)].compactMap { $0 }) {
            bySlug[slug] = bySlug[slug] ?? id == id ? id : ""
        }
    }

    package func contains(_ id: String) -> Bool { ids[id] != nil }

    /// The one post with this very address.
    package func id(linkedAt link: String) -> String? { byLink[Self.key(link)].flatMap { $0.isEmpty ? nil : $0 } }

    func id(for reference: String, allowingIDs: Bool = true) -> String? {
        if allowingIDs, let id = ids[reference] { return id }
        if let id = id(linkedAt: reference) { return id }
        let key = Self.key(reference)
        // Another site's slugs and numbers mean nothing here.
        if case let host = key.prefix(while: { $0 != "/" && $0 != "?" }), host.contains("."), host != key,
            !hosts.contains(host)
        {
            return nil
        }
        if let number = key.firstMatch(of: /[?&](?:p|post|page_id)=(\d+)/)?.1 {
            return ids[String(number)]
        }
        guard let slug = key.contains("/") ? Self.slug(key) : key, !slug.utf8.allSatisfy(\.isDigit) else { return nil }
        return bySlug[slug].flatMap { $0.isEmpty ? nil : $0 }
    }

    /// Without the scheme, "www", tracking parameters, a fragment, "/amp", letter case or a last slash.
    private static func key(_ link: String) -> String {
        var text = Substring((link.removingPercentEncoding ?? link).lowercased().prefix(2000).prefix { $0 != "#" })
        for start in ["https:", "http:", "//", "www.", "m."] where text.hasPrefix(start) {
            text = text.dropFirst(start.count)
        }
        var path = text.prefix { $0 != "?" }
        let query = text.dropFirst(path.count + 1).split(separator: "&").filter { pair in
            !["utm_", "fbclid", "gclid", "amp", "ref=", "mc_"].contains(where: pair.hasPrefix)
        }
        for end in ["/", "/amp"] where path.hasSuffix(end) { path = path.dropLast(end.count) }
        return query.isEmpty ? String(path) : path + "?" + query.joined(separator: "&")
    }

    private static func slug(_ key: String) -> String? {
        let parts = key.prefix { $0 != "?" }.split(separator: "/", omittingEmptySubsequences: false)
        return parts.count > 1 ? parts.last.map { String($0.hasSuffix(".html") ? $0.dropLast(5) : $0) } : nil
    }
}

extension String {
    /// A story whose id was taken by another source's has "~2" or the like after it.
    fileprivate var withoutTwinMark: String { utf8.contains(UInt8(ascii: "~")) ? replacing(/~\d+$/, with: "") : self }
}
