import Foundation

private let parser = Parser(rawValue: ProcessInfo.processInfo.environment["PARSER"] ?? "")

/// What libFuzzer calls. `scripts/fuzz` links it.
@_cdecl("LLVMFuzzerTestOneInput")
package func fuzz(_ bytes: UnsafeRawPointer, _ count: Int) -> CInt {
    guard let parser else { fatalError("Set PARSER to one of \(Parser.allCases.map(\.rawValue))") }
    try? parser.read(Data(bytes: bytes, count: count))
    return 0
}
