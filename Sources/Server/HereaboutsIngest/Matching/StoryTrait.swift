import HereaboutsGeo
import HereaboutsImport
import HereaboutsModel
import HereaboutsStories
import HereaboutsText
import HereaboutsWire

/// Something by which a story can be recognised when its id does not help. Two stories that share one are likely to be
/// the same.
enum StoryTrait: Hashable {
    case link(String)
    case title(String)
    /// The `key` of the first place's centre, which is its position rounded.
    case position(String)
    /// The `key` of a street address, which is its normalised form.
    case address(String)
}

extension Story {
    /// The most telling first.
    var traits: [StoryTrait] {
        var traits: [StoryTrait] = []
        if let link { traits.append(.link(link.absoluteString)) }
        traits.append(.title(title))
        if let place = places.first { traits.append(.position(place.area.bounds.center.key)) }
        return traits
    }
}

extension ImportedStory {
    private static let longestCommonIDBytes = 10

    /// Whether another story could have its id by chance. Only a short id with digits, such as a row's number, could.
    var hasCommonID: Bool {
        hasText && story.id.utf8.count <= Self.longestCommonIDBytes && story.id.utf8.contains(where: \.isDigit)
    }

    /// An editor may have changed the stored story beyond recognition, so what its source last said counts too.
    func resembles(_ record: StoryRecord) throws -> Bool {
        if try resembles(record.story) { return true }
        guard let baseline = try record.origin.baseline?.story else { return false }
        return resembles(baseline)
    }

    func resembles(_ other: Story) -> Bool {
        let otherTraits = other.traits
        return story.traits.contains { $0 != .title(Self.untitled) && otherTraits.contains($0) }
    }
}
