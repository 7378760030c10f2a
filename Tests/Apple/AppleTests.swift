import Testing

/// The tests of the iOS adapters. They run on the stand-in frameworks, with `FakeSystem` playing iOS.
///
/// A process has only one of each framework, so the suites that are nested in this one take turns.
@Suite(.serialized, .timeLimit(.minutes(10))) enum AppleTests {}

// These two are for files that import UIKit, and so cannot import Testing. Importing both makes the compiler look for
// an overlay module that only Apple's toolchain has.

/// Fails the present test.
func fail(_ message: String) {
    Issue.record("\(message)")
}

/// Returns a value, or fails the present test and throws if it is nil.
func unwrap<Value>(_ value: Value?) throws -> Value {
    try #require(value)
}
