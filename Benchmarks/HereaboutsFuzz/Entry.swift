import Foundation

/// The parser to fuzz, which the environment variable `PARSER` names. Nil if it names none.
private let chosenParser = Parser(rawValue: ProcessInfo.processInfo.environment["PARSER"] ?? "")

/// The function that libFuzzer calls with each input that it invents. `scripts/fuzz` links the two into a program.
///
/// A parser may refuse an input by throwing. Only a crash or a hang is a finding.
@_cdecl("LLVMFuzzerTestOneInput")
package func fuzz(_ bytes: UnsafeRawPointer, _ count: Int) -> CInt {
    guard let chosenParser else { fatalError("Set PARSER to one of \(Parser.allCases.map(\.rawValue))") }
    try? chosenParser.read(Data(bytes: bytes, count: count))
    return 0
}
