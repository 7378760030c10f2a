import HereaboutsStore

/// News that phones are to be pushed: that a deal has gone live, or that they must look at one again.
///
/// It is a class because thousands of pushes share each one.
final class Announcement {
    enum Kind {
        case newDeal
        /// The deal has been stopped, moved or given other times since phones fetched it.
        case recall
    }

    /// Numbers rise, and are never used again.
    let number: Int
    let kind: Kind
    let audience: Audience
    /// Whether the deal has been withdrawn or deleted.
    let isStopped: Bool

    init(number: Int, _ kind: Kind, audience: Audience, isStopped: Bool = false) {
        self.number = number
        self.kind = kind
        self.audience = audience
        self.isStopped = isStopped
    }

    var dealID: String { audience.deal.id }

    /// Whether it travels in a visible push. A recall is always silent.
    var isVisible: Bool { audience.isVisible && kind == .newDeal }
}

/// The numbers of the announcements that one push stands for.
///
/// Each is stored with a space before it, as in " 12 15", so that SQL can join one list to another. The text is parsed
/// only on demand, since most pushes of a batch have the same list.
struct AnnouncementList: Hashable, SQLValue {
    private let text: String

    init(_ announcements: [Announcement]) {
        text = announcements.map { " \($0.number)" }.joined()
    }

    init(stored text: String) {
        self.text = text
    }

    var numbers: [Int] { text.utf8.split(separator: UInt8(ascii: " ")).compactMap { Int(Substring($0)) } }

    var cell: Cell { .text(text) }
}
