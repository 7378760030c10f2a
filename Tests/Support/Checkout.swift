import Foundation

/// The repository from which the tests were built, for tests that read its examples, fixtures and docs.
enum Checkout {
    /// The top folder, which is found from this file's own path.
    static let root = URL(fileURLWithPath: #filePath)
        .deletingLastPathComponent()  // Tests/Support
        .deletingLastPathComponent()  // Tests
        .deletingLastPathComponent()

    /// The absolute path of a file that is named from the top folder.
    static func path(_ relative: String) -> String {
        root.appendingPathComponent(relative).path
    }
}
