import Foundation

extension Locale {
    /// A locale for output that must be the same on every machine, whatever its language and region.
    package static let fixedEnglish = Locale(identifier: "en_US_POSIX")
}
