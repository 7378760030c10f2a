extension SiteSettings {
    /// The origin of a provider's base map, as a Content-Security-Policy names it. Nil if there is no provider, or its
    /// address has no such origin.
    ///
    /// In the address, `{s}` is the Leaflet map library's placeholder for a subdomain. So
    /// `https://{s}.tile.example.org/{z}/{x}/{y}.png` gives `https://*.tile.example.org`.
    package var baseMapPolicySource: String? {
        guard !baseMapURLTemplate.isEmpty else { return nil }
        let origin =
            /(?<scheme>https?:\/\/)(?<wildcard>[a-z0-9-]*\{s\}[a-z0-9-]*\.)?(?<host>[a-z0-9.-]+(?::\d+)?)(?:[\/?]|$)/
        guard let match = baseMapURLTemplate.lowercased().prefixMatch(of: origin) else { return nil }
        return "\(match.scheme)\(match.wildcard == nil ? "" : "*.")\(match.host)"
    }
}
