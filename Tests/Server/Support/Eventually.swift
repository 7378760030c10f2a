import Foundation

/// Polls until another thread or process has made a condition true. Returns false if that takes over a minute.
func eventually(_ condition: () throws -> Bool) rethrows -> Bool {
    let timeoutSeconds = 60
    let pollsPerSecond = 100
    for _ in 0..<timeoutSeconds * pollsPerSecond {
        if try condition() { return true }
        Thread.sleep(forTimeInterval: 1 / Double(pollsPerSecond))
    }
    return false
}
