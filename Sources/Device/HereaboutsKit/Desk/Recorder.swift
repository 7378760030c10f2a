import Foundation
import HereaboutsText

/// Appends each step to a file that `hereabouts replay` reads with nothing else.
@MainActor
final class Recorder {
    private static let largestBytes = 32 << 20

    let file: URL
    /// The next line starts a process or a recording.
    var needsContext = true
    private(set) var hasFailed = false
    private var edition: UUID?
    private var context: RecordingContext?

    init(file: URL) {
        self.file = file
    }

    func prepare(_ engine: Engine, _ library: Library) {
        if needsContext {
            context = RecordingContext(state: engine.state, settings: engine.settings, library: library)
        } else if edition != library.edition {
            context = RecordingContext(library: library)
        }
        (needsContext, edition) = (false, library.edition)
    }

    func write(_ step: Step) {
        // A recording that was turned on from inside a step begins with the next.
        guard !needsContext, !hasFailed else { return }
        let line = Data((step.json + ["context": context?.json]).bytes + [10])
        context = nil
        hasFailed = (try? append(line)) != true
    }

    func delete() {
        try? FileManager.default.removeItem(at: file)
        (needsContext, hasFailed) = (true, false)
    }

    private func append(_ line: Data) throws -> Bool {
        if !FileManager.default.fileExists(atPath: file.path) { try Data().writeForBackground(to: file) }
        let handle = try FileHandle(forWritingTo: file)
        defer { try? handle.close() }
        let end = try handle.seekToEnd()
        guard Int(end) + line.count <= Self.largestBytes else { return false }
        if (try? handle.write(contentsOf: line)) != nil { return true }
        // Half a line would stop a replay.
        try handle.truncate(atOffset: end)
        return false
    }
}
