import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsText

/// What a push says under its key `hereabouts`.
package struct DealPush: Equatable, Sendable {
    package enum Content: Equatable, Sendable {
        /// Fetch your tile, and judge. It names no live deal, so one that replaces another loses nothing.
        case wake(usesCachedFix: Bool, recalled: [String])
        /// The push is the alert.
        case alert(Story, sent: Date)
    }

    package static let key = "hereabouts"
    /// APNs refuses more.
    package static let largestBytes = 4096
    /// The phone's own alerts have these too.
    package static let (alertPrefix, alertCategory) = ("hereabouts.story.", "hereabouts.story")

    package let content: Content
    package let expires: Date

    package init(_ content: Content, expires: Date) {
        (self.content, self.expires) = (content, expires)
    }

    /// Reads a whole payload.
    package init(payload: JSONValue) throws(FieldError) {
        let fields = try JSONFields(payload).required(Self.key, .object)
        _ = try fields.required("version", .integer(in: 1...1))
        expires = try fields.required("expires", .time)
        guard let story = payload[Self.key]?["story"] else {
            content = .wake(
                usesCachedFix: try fields.optional("fix", .string) == "cached",
                recalled: try fields.optional("recalled", .list(of: .string)) ?? [])
            return
        }
        let text = payload["aps"]?["alert"]
        content = .alert(
            try Story(JSONFields(story + ["title": text?["title"], "blurb": text?["body"]])),
            sent: try fields.required("sent", .time))
    }

    /// Whatever the story, it fits: the trimmings go first, and then the text is shortened.
    package var payload: [UInt8] {
        let own: JSONValue = ["version": 1, "expires": expires]
        switch content {
        case .wake(let usesCachedFix, let recalled):
            var size = 0
            let fitting = recalled.reversed().prefix {
                size += $0.json.bytes.count + 1
                return size <= Self.largestBytes - 300
            }
            let members: JSONValue = [
                "fix": usesCachedFix ? "cached" : "fresh",
                "recalled": fitting.isEmpty ? nil : Array(fitting.reversed()),
            ]
            return (["aps": ["content-available": 1] as JSONValue, Self.key: own + members] as JSONValue).bytes
        case .alert(var story, let sent):
            story.places = story.places.prefix(1).map { Place(id: "", area: Area($0.area.bounds)) }
            (story.schedule, story.city, story.image) = (Schedule(end: story.schedule.end), nil, nil)
            (story.title, story.blurb) = (story.title.cut(toBytes: 400), story.blurb.cut(toBytes: 800))
            let trims: [(inout Story) -> Void] = [
                { ($0.categories, $0.publisher) = ([], nil) }, { $0.blurb = $0.blurb.cut(toBytes: 100) },
                { $0.link = nil }, { $0.title = $0.title.cut(toBytes: 100) },
            ]
            var bytes = Self.alert(story, own + ["sent": sent])
            for trim in trims where bytes.count > Self.largestBytes {
                trim(&story)
                bytes = Self.alert(story, own + ["sent": sent])
            }
            return bytes
        }
    }

    /// A visible push takes the place of the phone's own alert for that story, and of an earlier try.
    package static func collapseID(for story: String) -> String {
        let isPlain = story.utf8.count <= 47 && story.utf8.allSatisfy { $0 > 32 && $0 < 127 }
        return alertPrefix + (isPlain ? story : story.derivedID)
    }

    /// It wakes the app too, so that the phone learns of it.
    private static func alert(_ story: Story, _ own: JSONValue) -> [UInt8] {
        guard case .object(var members) = story.json else { return [] }
        let text: JSONValue = [
            "title": members.removeValue(forKey: "title"), "body": members.removeValue(forKey: "blurb"),
        ]
        let aps: JSONValue = [
            "alert": text, "sound": "default", "category": alertCategory, "thread-id": "hereabouts.deals",
            "content-available": 1,
        ]
        return (["aps": aps, key: own + ["story": JSONValue.object(members)]] as JSONValue).bytes
    }
}

extension String {
    fileprivate func cut(toBytes limit: Int) -> String {
        guard utf8.count > limit else { return self }
        var size = 0
        return prefix {
            size += $0.utf8.count
            return size <= limit - 3
        } + "…"
    }
}
