import Testing

/// Expects `body` to throw an error whose description contains each of `parts`.
func expectError(_ parts: String..., sourceLocation: SourceLocation = #_sourceLocation, in body: () throws -> Any) {
    do {
        _ = try body()
        Issue.record("nothing was thrown", sourceLocation: sourceLocation)
    } catch {
        let message = "\(error)"
        for part in parts {
            #expect(message.contains(part), sourceLocation: sourceLocation)
        }
    }
}
