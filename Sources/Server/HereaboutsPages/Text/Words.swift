import Foundation
import HereaboutsStories
import HereaboutsText

/// The public site's own words in one language. They are in `words-CODE.json`, which the pages' scripts read too.
struct Words: Sendable {
    typealias Language = SiteAppearance.Language

    private static let byLanguage = Dictionary(uniqueKeysWithValues: Language.allCases.map { ($0, Words(reading: $0)) })

    let language: Language
    private let textsByKey: [String: String]

    static func of(_ language: Language) -> Words { byLanguage[language] ?? Words(reading: language) }

    /// The files are built into the program, and a test reads each of them.
    private init(reading language: Language) {
        let bytes = WebAsset.ofPublicSite["assets/site/words-\(language.rawValue).json"]?.file.bytes ?? []
        self.language = language
        textsByKey = (try? JSONDecoder().decode([String: String].self, from: Data(bytes))) ?? [:]
    }

    /// - Parameter values: Each fills in its name in braces.
    subscript(key: String, values: [String: String] = [:]) -> String {
        let pattern = textsByKey[key] ?? key
        guard !values.isEmpty else { return pattern }

        // Splitting at the braces leaves the names at the odd positions.
        let pieces = pattern.split(omittingEmptySubsequences: false) { $0 == "{" || $0 == "}" }
        return pieces.enumerated().map {
            $0.offset.isMultiple(of: 2) ? String($0.element) : values[String($0.element)] ?? ""
        }
        .joined()
    }

    /// Such as "Mar 1, 2020".
    func day(of date: Date, in zone: TimeZone) -> String {
        let numbers = WallClock(date, in: zone).isoDate.split(separator: "-").compactMap { Int($0) }
        let monthNames = self["date.months"].split(separator: " ").map(String.init)
        guard numbers.count == 3, monthNames.indices.contains(numbers[1] - 1) else { return "" }
        return self[
            "date.pattern", ["year": "\(numbers[0])", "month": monthNames[numbers[1] - 1], "day": "\(numbers[2])"]]
    }
}
