import Foundation
import HereaboutsText

extension Story {
    /// After this long, "tonight" or "this week" in a title would mislead.
    private static let newsSeconds = 30 * 86_400.0

    /// The first line of the story's alert. A story that is over 30 days old starts with its month and year, as in
    /// "Mar 2014: Road closed tonight", so that it is not taken for news.
    ///
    /// Notifications have it already. Use it where the app shows an arrival in its own way.
    public func alertTitle(at now: Date = Date(), locale: Locale = .current) -> String {
        guard !isDeal, let published, published.isOnCalendar, now.since(published) > Self.newsSeconds else {
            return title
        }
        // A date with no time is stored as midnight in UTC, which is the day before further west.
        let monthAndYear = Date.FormatStyle(locale: locale, calendar: locale.calendar, timeZone: .gmt).month(
            .abbreviated
        ).year()
        return "\(published.formatted(monthAndYear)): \(title)"
    }
}

extension Locale {
    /// For output that must not depend on the machine.
    package static let fixedEnglish = Locale(identifier: "en_US_POSIX")
}
