import Foundation
import HereaboutsTesting
import HereaboutsText
import Testing

@Suite struct JSONTests {
    private func value(_ dice: inout Dice, depth: Int = 0) -> JSONValue {
        switch depth == 0 ? 5 : dice.pick(0...(depth < 4 ? 5 : 3)) {
        case 0: dice.chance(0.5) ? .null : .bool(dice.chance(0.5))
        case 1: .number(Double(dice.pick(-1000...1000)))
        case 2: .number(Double(dice.pick(-1000...1000)) / 64)
        case 3: .string(text(&dice))
        case 4: .array((0..<dice.pick(0...4)).map { _ in value(&dice, depth: depth + 1) })
        default:
            .object(
                Dictionary((0..<dice.pick(0...4)).map { _ in (text(&dice), value(&dice, depth: depth + 1)) }) { $1 })
        }
    }

    private func text(_ dice: inout Dice) -> String {
        (0..<dice.pick(0...5)).map { _ in ["a", "\"", "\\", "/", "\n", "\t", "\u{1}", "é", "😀", " "][dice.pick(0...9)] }
            .joined()
    }

    @Test func foundationReadsWhatWeWriteAndWeReadWhatItWrites() throws {
        var dice = Dice(seed: 1)
        for _ in 0..<300 {
            let value = value(&dice)
            let theirs = try JSONSerialization.data(
                withJSONObject: JSONSerialization.jsonObject(with: Data(value.bytes)), options: .prettyPrinted)
            #expect(try JSONValue(parsing: String(decoding: theirs, as: UTF8.self), file: "") == value)
        }
    }

    @Test func escapesAreRead() throws {
        #expect(try JSONValue(parsing: #""\u00e9\ud83d\ude00\ud83d.""#, file: "") == .string("é😀\u{FFFD}."))
        #expect([Double.nan, 1e300, -0.5].json.line == "[null,1e+300,-0.5]")
    }

    @Test(arguments: ["9007199254740993", "12345678901234567890"]) func aLongIDKeepsItsDigits(text: String) throws {
        #expect(try JSONValue(parsing: text, file: "").text == text)
    }

    @Test func aDocumentCutAnywhereIsRefused() {
        let bytes = Array(#"{"a":[1.5e3,true,null,"\u00e9\u00e9\n"],"b":{}}"#.utf8)
        for count in bytes.indices {
            var parser = JSONParser(bytes.prefix(count))
            expectError("not valid JSON") { try parser.document(file: "") }
        }
    }
}
