import HereaboutsGeo
import HereaboutsTesting

/// A long post about one address in an ``InventedRegion``, which names other places and people in passing.
struct InventedPost {
    static let wordCount = 800
    private static let sentencesInAParagraph = 4
    private static let footer = "The Courier is published at 100 Main Street. Write to us with your news."

    private static let plainSentences = [
        "The work is expected to take about 18 months, and to cost more than was first announced.",
        "Neighbors said on Tuesday that they had heard nothing of the plan until the fence went up.",
        "\"We have waited a long time for this,\" said Maria Washington, who has lived nearby since 1994.",
        "The Planning Commission voted 5 to 2 in March, after a hearing that ran late into the night.",
        "A spokesman for the Department of Public Works did not answer a request for comment.",
        "Some owners worry about parking, while others hope that more people will come by on foot.",
        "Council President James Hill called the decision a fair one, but said that questions remain.",
        "Records show that the building changed hands twice in ten years, and stood empty for most of them.",
        "Anyone who wants to speak at the next meeting must sign up by noon on the Friday before.",
    ]

    let title: String
    let text: String
    /// Where the address is.
    let subject: Coordinate

    init(about town: InventedRegion.Town, dice: inout Dice) {
        func pick<Item>(_ items: [Item]) -> Item { items[dice.pick(0...items.count - 1)] }
        let address = pick(town.addresses)
        let passingSentences = [
            "Traffic will be sent along \(pick(town.streetNames)) while the work goes on.",
            "A similar plan for the corner of \(pick(town.streetNames)) and \(pick(town.avenueNames)) was dropped.",
            "The owner of \(pick(town.placeNames)) said that trade has been slow.",
            "Supporters will gather at \(pick(town.placeNames)) on Saturday.",
            "Last year a pipe burst in the 300 block of \(pick(town.streetNames)).",
            "She grew up near \(pick(town.placeNames)), and later moved to \(pick(town.avenueNames)).",
        ]

        let opening = "The old house at \(address.text) in \(town.name) will become a library."
        var paragraphs = [opening] + passingSentences
        var wordCount = paragraphs.joined(separator: " ").split(separator: " ").count
        while wordCount < Self.wordCount {
            // Without its number, a sentence would be repeated all through the archive, and be skipped as a footer is.
            let sentences = (0..<Self.sentencesInAParagraph).map { _ in
                "\(pick(Self.plainSentences).dropLast()), as file \(dice.pick(1...1_000_000)) shows."
            }
            let paragraph = sentences.joined(separator: " ")
            paragraphs.insert(paragraph, at: dice.pick(1...paragraphs.count))
            wordCount += paragraph.split(separator: " ").count
        }
        title = "A new library for \(town.name)"
        text = (paragraphs + [Self.footer]).joined(separator: "\n")
        subject = address.coordinate
    }
}
