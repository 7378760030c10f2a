import Foundation
import HereaboutsText

// The small tools of measurement that the server's benchmarks share.

/// Runs some work, and returns how long it took.
func secondsTaken(by work: () throws -> Void) rethrows -> Double {
    try ContinuousClock().measure(work).seconds
}

/// The most memory that a running process has had resident, as Linux reports it.
func peakMegabytes(ofProcess id: Int32) throws -> Double {
    let status = try String(contentsOfFile: "/proc/\(id)/status", encoding: .utf8)
    let kibibytes = try status.number(after: "VmHWM:")
    return kibibytes * 1024 / 1e6
}

extension Array {
    /// The middle one of the elements' values, or the higher of the middle two. The array must not be empty.
    func median(of value: (Element) -> Double) -> Double {
        map(value).sorted()[count / 2]
    }
}

extension String {
    /// How much of a program's output an error quotes.
    private static let longestQuotation = 2000

    /// The number that follows a label in a program's output.
    func number(after label: String) throws -> Double {
        if let labelRange = range(of: label) {
            let rest = self[labelRange.upperBound...].drop(while: \.isWhitespace)
            let digits = rest.prefix { $0.isNumber || $0 == "." }
            if let number = Double(digits) {
                return number
            }
        }
        throw BenchError("no \(label) in: \(prefix(Self.longestQuotation))")
    }
}
