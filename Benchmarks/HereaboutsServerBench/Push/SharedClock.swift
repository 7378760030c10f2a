import Foundation

/// A simulated time that a benchmark sets and a server reads, even from another process.
///
/// The time is one `Double` in a file that is mapped into memory. All clocks on the same folder share it.
final class SharedClock: @unchecked Sendable {
    private let secondsSince1970: UnsafeMutablePointer<Double>

    init(in folder: String) throws {
        let byteCount = MemoryLayout<Double>.size
        let file = open(folder + "/clock", O_RDWR | O_CREAT, S_IRUSR | S_IWUSR)
        defer { close(file) }
        guard ftruncate(file, off_t(byteCount)) == 0 else { throw BenchError("the clock's file could not be made") }

        let memory = mmap(nil, byteCount, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
        guard let memory, memory != MAP_FAILED else { throw BenchError("the clock's file could not be mapped") }
        secondsSince1970 = memory.assumingMemoryBound(to: Double.self)
    }

    var now: Date {
        get { Date(timeIntervalSince1970: secondsSince1970.pointee) }
        set { secondsSince1970.pointee = newValue.timeIntervalSince1970 }
    }
}
