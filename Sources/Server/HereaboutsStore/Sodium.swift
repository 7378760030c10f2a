import CSodium

/// Hashes and random tokens from libsodium, in hexadecimal.
package enum Sodium {
    /// It fails only if the system has no source of randomness, and then libsodium itself aborts at first use.
    private static let isReady = sodium_init() >= 0

    /// BLAKE2b, of 16 to 64 bytes.
    package static func hash(_ bytes: [UInt8], count: Int = 16) -> String {
        var digest = [UInt8](repeating: 0, count: count)
        _ = isReady
        crypto_generichash(&digest, count, bytes, UInt64(bytes.count), nil, 0)
        return hex(digest)
    }

    package static func randomToken(bytes count: Int) -> String {
        var bytes = [UInt8](repeating: 0, count: count)
        _ = isReady
        randombytes_buf(&bytes, count)
        return hex(bytes)
    }

    private static func hex(_ bytes: [UInt8]) -> String {
        let digits = Array("0123456789abcdef".utf8)
        return String(decoding: bytes.flatMap { [digits[Int($0 >> 4)], digits[Int($0 & 15)]] }, as: UTF8.self)
    }
}
