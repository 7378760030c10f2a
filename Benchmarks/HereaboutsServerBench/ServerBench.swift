import Foundation
import HereaboutsHTTP
import HereaboutsText

/// The server's benchmarks. `docs/benchmarks.md` gives the methods. It exits 1 if a target is missed.
@main
enum ServerBench {
    static func main() {
        do {
            let words = Array(CommandLine.arguments.dropFirst())
            switch words.first {
            case "push": finish(["Push": try PushTrial.figures() + LunchHour().figures()])
            case "sender": finish(["Push": try PushTrial.figures()])
            case "routes": try Crowd(size: 300).printTable()
            case "node" where words.count == 3: try LunchHour.serve(from: words[1], apnsPort: Int(words[2]) ?? 0)
            case "import": finish(["Import": try ImportTrial.figures()])
            default:
                finish([
                    "100,000 places": try Trial(count: 100_000).run(),
                    "1,000,000 places": try Trial(count: 1_000_000).run(),
                ])
            }
        } catch {
            note("\(error)")
            exit(1)
        }
    }

    /// The last column is held to the targets.
    private static func finish(_ columns: KeyValuePairs<String, [Figure]>) -> Never {
        let judged = columns.last?.value ?? []
        print(
            "\n| Figure | \(columns.map(\.key).joined(separator: " | ")) | Target |\n| --- |\(columns.map { _ in " --: |" }.joined()) --- |"
        )
        for (row, figure) in judged.enumerated() {
            print(
                "| \(figure.name) | \(columns.map { $1[row].text }.joined(separator: " | ")) | \(figure.target)\(figure.isMet ? "" : ": MISSED") |"
            )
        }
        exit(judged.allSatisfy(\.isMet) ? 0 : 1)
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

func note(_ text: String) { try? FileHandle.standardError.write(contentsOf: Data("bench: \(text)\n".utf8)) }

func timed(_ work: () throws -> Void) rethrows -> Double { try ContinuousClock().measure(work).seconds }

/// The same HTTP stack with nothing behind it.
struct FixedBody: Responder {
    let response: Response

    init(bytes: Int) {
        response = Response(body: [UInt8](repeating: 32, count: bytes))
    }

    func reply(to request: Request) -> Reply { .now(response) }
    func noteRefusal(_ error: HTTPError) {}
}
