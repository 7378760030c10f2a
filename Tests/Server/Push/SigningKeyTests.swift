import HereaboutsPush
import Testing

@Suite struct SigningKeyTests {
    private let key = SigningKey()

    /// About one signature in 128 has a number with a leading zero byte, which must be kept as padding.
    @Test func everySignatureHasItsFullLengthAndVerifies() {
        for number in 0..<1500 {
            let message = [UInt8(truncatingIfNeeded: number)]
            let signature = key.signature(of: message)

            #expect(signature.count == 64)
            #expect(key.verifies(signature, of: message))
        }
    }

    @Test func aSignatureDoesNotVerifyForAnotherMessage() {
        #expect(!key.verifies(key.signature(of: [0]), of: [1]))
    }

    @Test func aSignatureDoesNotVerifyWithAnotherKey() {
        #expect(!SigningKey().verifies(key.signature(of: [0]), of: [0]))
    }

    @Test(arguments: [0, 63, 64, 65])
    func zeroBytesAreNoSignature(count: Int) {
        #expect(!key.verifies(Array(repeating: 0, count: count), of: [0]))
    }
}
