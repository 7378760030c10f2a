import Foundation
import HereaboutsText
import Testing

extension Browser {
    /// `scripts/setup test` puts it there.
    private static let axePath = Checkout.path(".axe/axe_playwright_python/axe.min.js")

    /// Makes pages see that the reader prefers dark colours, or light ones.
    func preferDark(_ isDark: Bool) throws {
        let feature: JSONValue = ["name": "prefers-color-scheme", "value": isDark ? "dark" : "light"]
        try send("Emulation.setEmulatedMedia", ["features": [feature]])
    }

    /// What axe-core finds serious or critical on the page as it is now, in light and in dark.
    func seriousAccessibilityFaults() throws -> [String] {
        try evaluate(String(contentsOfFile: Self.axePath, encoding: .utf8))
        let script = """
            axe.run({ resultTypes: ["violations"], iframes: false }).then(({ violations }) => violations
              .filter(({ impact }) => impact === "serious" || impact === "critical")
              .map(({ id, nodes }) => `${id}: ${nodes[0].html}`))
            """
        return try [true, false].flatMap { isDark in
            try preferDark(isDark)
            return try #require(evaluate(script).elements, "axe-core did not run").compactMap(\.text)
        }
    }
}
