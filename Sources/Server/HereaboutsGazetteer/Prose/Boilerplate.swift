/// The sentences that an archive repeats, such as the paper's own address under each post. No place in them is what a
/// post is about.
package struct Boilerplate: Equatable, Sendable, Codable {
    /// A sentence is boilerplate if this share of the posts have it, within the two limits below. A sentence that a
    /// few posts of one series share is not.
    private static let leastShareOfPosts = 0.05
    private static let leastPosts = 3
    private static let enoughPosts = 25
    /// A larger archive is sampled evenly, which bounds the time and the memory.
    private static let mostPostsRead = 1000

    /// Each is a sentence's words, joined by spaces.
    private let sentences: Set<String>

    /// Learns from the texts of an archive's posts.
    package init(texts: [String]) {
        let step = max(texts.count / Self.mostPostsRead, 1)
        let sample = stride(from: 0, to: texts.count, by: step).map { texts[$0] }

        var postCounts: [String: Int] = [:]
        // A post that was exported twice does not make its own sentences boilerplate.
        for text in Set(sample) {
            for key in Set(Sentence.split(text).map(Self.key)) {
                postCounts[key, default: 0] += 1
            }
        }

        let byShare = Int(Self.leastShareOfPosts * Double(sample.count))
        let neededCount = min(max(byShare, Self.leastPosts), Self.enoughPosts)
        sentences = Set(postCounts.filter { $0.value >= neededCount }.keys)
    }

    func contains(_ sentence: Sentence) -> Bool {
        !sentences.isEmpty && sentences.contains(Self.key(of: sentence))
    }

    private static func key(of sentence: Sentence) -> String {
        sentence.words.map(\.text).joined(separator: " ")
    }
}
