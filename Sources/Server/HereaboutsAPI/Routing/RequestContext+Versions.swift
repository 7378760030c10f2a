import HereaboutsHTTP
import HereaboutsText

// Optimistic locking. A write names the version that its author last read, so that no edit is lost under another.
extension RequestContext {
    /// Whether the caller has sent `If-Match: *`, which asks to replace whatever version is stored.
    var overwritesAnyVersion: Bool { request.header("if-match") == "*" }

    /// Throws unless the caller gives the stored version, in If-Match, in the query or in the body.
    func requireVersion(_ stored: Int) throws {
        guard let given = try givenVersion(stored: stored) else {
            throw HTTPError(
                428, "version_required", "give the version that you last read, as \"version\" or in If-Match",
                field: "version")
        }
        try Self.compare(given, with: stored)
    }

    /// Throws if the caller gives a version, and it is not the stored one.
    func checkVersionIfGiven(_ stored: Int) throws {
        if let given = try givenVersion(stored: stored) { try Self.compare(given, with: stored) }
    }

    /// The version that the caller names, or nil if it names none. If-Match counts first, then the query, then the
    /// body. `If-Match: *` counts as naming the `stored` version.
    private func givenVersion(stored: Int) throws -> Int? {
        // The body and the query are read even if If-Match is given, so a malformed version in either is always an
        // error.
        let versions = 0...Int.largestInJSON
        let inBody = try bodyFields().optional("version", .integer(in: versions))
        let inQuery = try queryInteger("version", in: versions)
        guard let tag = request.header("if-match") else { return inQuery ?? inBody }
        if overwritesAnyVersion { return stored }

        // If-Match holds an entity tag, which is written "12" or W/"12".
        let digits = tag.drop { $0 == "W" || $0 == "/" }.filter { $0 != "\"" }
        let versionThatMatchesNothing = -1
        return Int(String(digits)) ?? versionThatMatchesNothing
    }

    private static func compare(_ given: Int, with stored: Int) throws(HTTPError) {
        guard given == stored else {
            throw HTTPError(
                409, "conflict", "someone else changed it, and it is now at version \(stored). Read it again",
                field: "version")
        }
    }
}
