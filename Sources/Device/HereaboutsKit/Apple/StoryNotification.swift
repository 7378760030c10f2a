#if IOS_FRAMEWORKS
    import Foundation
    import HereaboutsModel
    import HereaboutsText
    import HereaboutsWire
    import UserNotifications

    /// How a story is laid out as a notification, and read back from one. A tap may come after an upgrade, so the
    /// identifiers and `userInfo` are a stored format.
    enum StoryNotification {
        static let alertPrefix = DealPush.alertPrefix
        static let triggerPrefix = "hereabouts.trigger."

        private static let cardKey = "hereabouts.story.v1"
        private static let plainCategory = DealPush.alertCategory
        private static let topicCategory = "hereabouts.story-with-topic"

        static func identifier(of story: Story) -> String {
            story.isDeal ? DealPush.collapseID(for: story.id) : alertPrefix + story.id
        }

        /// Those that a story's alert may have, whether or not it is a deal.
        static func alertIdentifiers(ofStory id: String) -> Set<String> {
            [DealPush.collapseID(for: id), alertPrefix + id]
        }

        static func content(of story: Story, at now: Date, isSilent: Bool = false) -> UNMutableNotificationContent {
            let content = UNMutableNotificationContent()
            // iOS shows nothing for a notification with no text at all.
            (content.title, content.body) = (story.title.isEmpty ? story.id : story.alertTitle(at: now), story.blurb)
            content.threadIdentifier = "hereabouts." + (story.categories.first?.lowercased() ?? "")
            content.categoryIdentifier = story.categories.isEmpty ? plainCategory : topicCategory
            content.userInfo = [
                cardKey: String(decoding: (try? Data(storing: StoryCard(story))) ?? Data(), as: UTF8.self)
            ]
            (content.sound, content.interruptionLevel) = isSilent ? (nil, .passive) : (.default, .active)
            return content
        }

        static func story(in request: UNNotificationRequest) -> Story? {
            if case .alert(let story, _)? = try? DealPush(payload: JSONValue(userInfo: request.content.userInfo))
                .content
            {
                return story
            }
            guard let text = request.content.userInfo[cardKey] as? String else { return nil }
            return try? JSONDecoder().decode(StoryCard.self, from: Data(text.utf8)).story
        }

        /// The app's categories with ours among them, or nil if they already are.
        static func categories(joining all: Set<UNNotificationCategory>, readLater: String, mute: String) -> Set<
            UNNotificationCategory
        >? {
            let actions = [(AlertAction.readLater, readLater), (.mute, mute)].map {
                UNNotificationAction(identifier: $0.rawValue, title: $1, options: [])
            }
            let ours = [(plainCategory, [actions[0]]), (topicCategory, actions)].map {
                UNNotificationCategory(identifier: $0, actions: $1, intentIdentifiers: [], options: [])
            }
            let isJoined = ours.allSatisfy { category in
                all.contains {
                    $0.identifier == category.identifier && $0.actions.map(\.title) == category.actions.map(\.title)
                }
            }
            return isJoined
                ? nil : all.filter { $0.identifier != plainCategory && $0.identifier != topicCategory }.union(ours)
        }

        /// Nil unless it is an image that iOS takes. iOS goes by the extension, and moves the file.
        static func attachment(of data: Data) -> UNNotificationAttachment? {
            let marks: [(start: [UInt8], suffix: String)] = [
                ([0xFF, 0xD8], "jpg"), ([0x89, 0x50, 0x4E], "png"), ([0x47, 0x49, 0x46], "gif"),
            ]
            guard data.count <= 10_000_000, let suffix = marks.first(where: { data.starts(with: $0.start) })?.suffix
            else { return nil }
            let file = FileManager.default.temporaryDirectory.appendingPathComponent("hereabouts-\(UUID()).\(suffix)")
            do {
                try data.writeForBackground(to: file)
                return try UNNotificationAttachment(identifier: "image", url: file, options: nil)
            } catch {
                try? FileManager.default.removeItem(at: file)
                return nil
            }
        }
    }
#endif
