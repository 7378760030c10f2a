import Testing

/// The adapters, on the stand-in frameworks. Those are one to a process, as Apple's are, so the tests take turns.
@Suite(.serialized, .timeLimit(.minutes(10))) enum AppleTests {}

// For files that import UIKit. Importing Testing beside it would ask for an overlay that only Apple's toolchain has.

func fail(_ message: String) { Issue.record("\(message)") }
func unwrap<Value>(_ value: Value?) throws -> Value { try #require(value) }
