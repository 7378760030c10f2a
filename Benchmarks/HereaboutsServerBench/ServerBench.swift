import Foundation
import HereaboutsHTTP
import HereaboutsModel

/// What `make bench-server` runs. `docs/benchmarks.md` gives the method. It exits 1 if a target is missed.
@main
enum ServerBench {
    static func main() {
        do {
            let trials = try [100_000, 1_000_000].map { try Trial(count: $0).run() }
            print("\n| Figure | 100,000 places | 1,000,000 places | Target |\n| --- | --: | --: | --- |")
            for (small, large) in zip(trials[0], trials[1]) {
                print(
                    "| \(large.name) | \(small.text) | \(large.text) | \(large.target)\(large.isMet ? "" : ": MISSED") |"
                )
            }
            exit(trials[1].allSatisfy(\.isMet) ? 0 : 1)
        } catch {
            note("\(error)")
            exit(1)
        }
    }
}

struct Figure {
    let name: String
    let text: String
    let target: String
    let isMet: Bool

    init(_ name: String, _ value: Double, digits: Int = 0, least: Double? = nil, most: Double? = nil) {
        (self.name, text) = (name, String(format: "%.\(digits)f", value))
        target = least.map { "\($0.json.line) or more" } ?? most.map { "\($0.json.line) or less" } ?? ""
        isMet = value >= least ?? -.infinity && value <= most ?? .infinity
    }
}

struct Failure: Error, CustomStringConvertible {
    let description: String
}

func note(_ text: String) { try? FileHandle.standardError.write(contentsOf: Data("bench-server: \(text)\n".utf8)) }

func seconds(_ work: () throws -> Void) rethrows -> Double { try ContinuousClock().measure(work).seconds }

/// The same HTTP stack with nothing behind it.
struct FixedBody: Responder {
    let response: Response

    init(bytes: Int) {
        response = Response(body: [UInt8](repeating: 32, count: bytes))
    }

    func reply(to request: Request) -> Reply { .now(response) }
    func noteRefusal(_ error: HTTPError) {}
}
