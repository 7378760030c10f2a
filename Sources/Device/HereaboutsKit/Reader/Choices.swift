import Foundation
import HereaboutsModel

/// The part of the notebook that the reader chose. A copy is kept in a file that is backed up, so that a new phone or a
/// damaged notebook loses none of it. It has no history. Its members are a stored format.
struct Choices: Codable, Equatable {
    static let currentVersion = 1

    private var version = Self.currentVersion
    private let mutedCategories: Set<String>
    private let favorites: Set<String>
    private let quietHours: Hours?
    private let wantsAlerts: Bool
    private let saved: [StoryCard]
    private let dealConsent: DealConsent

    init(in notebook: Notebook) {
        mutedCategories = notebook.mutedCategories
        favorites = notebook.favorites
        quietHours = notebook.quietHours
        wantsAlerts = notebook.wantsAlerts
        saved = notebook.saved
        dealConsent = notebook.deals?.consent ?? DealConsent()
    }

    /// A notebook with these choices and nothing else.
    var notebook: Notebook {
        var notebook = Notebook()
        notebook.mutedCategories = mutedCategories
        notebook.favorites = favorites
        notebook.quietHours = quietHours
        notebook.wantsAlerts = wantsAlerts
        notebook.saved = saved
        notebook.deals = DealNotes(consent: dealConsent)
        return notebook
    }
}

extension URL {
    /// The folder beside the SDK's own, for what must outlive that one. On a phone that has run 0.1.0, the SDK's own is
    /// excluded from backups as a whole.
    var lastingSibling: URL {
        deletingLastPathComponent().appendingPathComponent(lastPathComponent + "-reader", isDirectory: true)
    }
}
