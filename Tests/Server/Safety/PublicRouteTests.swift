import Foundation
import HereaboutsText
import Testing

/// Whatever a newsroom does, in whatever order, the public routes show exactly the stories that they should.
///
/// A ``RandomNewsroom`` acts on a real server. After each action, the server's public answers are compared with
/// ``EditorialDecisions``, a simple record of what the editors have decided.
@Suite struct PublicRouteTests {
    /// How many random runs there are. Set HEREABOUTS_SEEDS for a longer search.
    private static let seedCount = ProcessInfo.processInfo.environment["HEREABOUTS_SEEDS"].flatMap(UInt64.init) ?? 4
    private static let actionsPerRun = 50

    @Test(arguments: 1...seedCount)
    func noRunOfChangesShowsThePublicWhatItMayNotSee(seed: UInt64) throws {
        let newsroom = try RandomNewsroom(seed: seed)
        var wasAnyStoryPublic = false

        for _ in 1...Self.actionsPerRun {
            try newsroom.act()
            let publicAnswers = try newsroom.server.publicAnswers().values
            let storedStories = try newsroom.admin("GET /v1/stories").json["stories"]?.elements ?? []

            for id in RandomNewsroom.storyIDs {
                let stored = storedStories.first { $0.read("id") == id } ?? [:]
                let isPublic = publicAnswers.contains { $0.text.contains("\"\(id)\"") }
                let context: Comment = "\(id) after\n\(newsroom.transcript.joined(separator: "\n"))"

                if isPublic {
                    wasAnyStoryPublic = true
                    try #require(try reasonsToHide(id, stored: stored, in: newsroom) == [], context)
                } else {
                    // Without this check, a server that showed nothing would pass.
                    try #require(!isLive(stored, at: newsroom.now), context)
                }
            }
        }

        #expect(wasAnyStoryPublic)
    }

    /// Every reason why the public must not see a story as it is. `stored` is the story as editors see it.
    private func reasonsToHide(_ id: String, stored: JSONValue, in newsroom: RandomNewsroom) throws -> [String] {
        let decisions = newsroom.decisions
        var reasons: [String] = []

        if stored.read("status") != "published" {
            reasons.append("not published")
        }
        if decisions.isTakenDown(id) {
            reasons.append("taken down")
        }
        if newsroom.isEmbargoedBySource(id) || decisions.isEmbargoed(id, at: newsroom.now) {
            reasons.append("embargoed")
        }
        if RandomNewsroom.isSensitive(stored), !decisions.wasPublishedWhileSensitive(id) {
            reasons.append("sensitive")
        }
        if decisions.hasHadNameRemoved(id), try newsroom.server.shows(RandomNewsroom.childsName(in: id)) {
            reasons.append("has a removed name")
        }
        return reasons
    }

    private func isLive(_ stored: JSONValue, at now: Date) -> Bool {
        guard stored.read("status") == "published" else { return false }
        guard let start = stored["start"]?.text else { return true }
        return Date(start) <= now
    }
}
