import Foundation

/// Keeps a file's times going forward. It holds each row back until the next shows whether a jump was real.
struct SensorClock {
    /// What is less is jitter in the order of rows.
    private static let jumpSeconds = 2.0

    /// The first few things that were done, by row.
    private(set) var notes: [(row: Int, message: String)] = []
    private(set) var dropped = 0
    private var held: SensorLayout.Row?
    private var (latest, shift) = (-Double.infinity, 0.0)

    /// - Parameter next: With its time in seconds. Nil at the end of the file.
    mutating func take(_ next: SensorLayout.Row?) -> SensorLayout.Row? {
        defer { held = next }
        guard var row = held else { return nil }
        let jump = row.time + shift - latest
        if latest.isFinite, abs(jump) > Self.jumpSeconds {
            guard let next, abs(next.time - row.time) <= abs(next.time + shift - latest) else { return drop(row) }
            if jump < 0 {
                shift += Self.jumpSeconds - jump
                note(row, "the clock goes back here, so the rest is taken to follow after a gap")
            }
        } else if jump < 0 {
            return drop(row)
        }
        row.time += shift
        latest = row.time
        return row
    }

    private mutating func drop(_ row: SensorLayout.Row) -> SensorLayout.Row? {
        dropped += 1
        if dropped == 1 { note(row, "its time is out of order, so it was passed over, as is any other such row") }
        return nil
    }

    private mutating func note(_ row: SensorLayout.Row, _ message: String) {
        if notes.count < 10 { notes.append((row.line, message)) }
    }
}
