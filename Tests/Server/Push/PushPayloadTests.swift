import Foundation
import HereaboutsModel
import HereaboutsTesting
import HereaboutsText
import HereaboutsWire
import Testing

/// APNs takes a payload of 4,096 bytes at most, and a collapse id of 64.
@Suite struct PushPayloadTests {
    /// These take 1, 2, 6 and 4 bytes in JSON.
    private static let characters = ["a", "\"", "\u{1}", "𝄞"]

    @Test func anyStoryFitsInAPushAndReadsBack() throws {
        var dice = Dice(seed: 4)
        for _ in 0..<60 {
            let story = Self.randomDeal(using: &dice)

            let payload = DealPush(.alert(story, sent: .noon), expires: .noon).payload
            guard case .alert(let received, _) = try DealPush(payload: JSONValue(Data(payload))).content else {
                Issue.record("the payload has no alert")
                return
            }

            #expect(payload.count <= 4096)
            #expect(DealPush.collapseID(for: story.id).utf8.count <= 64)
            #expect(received.id == story.id)
            // A title that was shortened ends in an ellipsis.
            #expect(story.title.hasPrefix(received.title.dropLast()))
        }
    }

    /// A deal whose every text may be as long as the server allows.
    private static func randomDeal(using dice: inout Dice) -> Story {
        func text(upTo length: Int) -> String {
            let character = characters[dice.pick(0...characters.count - 1)]
            return String(repeating: character, count: dice.pick(1...length))
        }

        var story = Story.at(0, id: text(upTo: 200))
        story.kind = .deal(.presence)
        story.title = text(upTo: 300)
        story.blurb = text(upTo: 4000)
        story.publisher = text(upTo: 200)
        story.categories = (0..<30).map { _ in text(upTo: 100) }
        story.link = URL(string: "https://example.org/" + String(repeating: "a", count: dice.pick(1...1980)))
        return story
    }
}
