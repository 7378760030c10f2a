import CSodium
import Dispatch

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

    package static func hmacSHA256(of message: [UInt8], key: [UInt8]) -> [UInt8] {
        var (state, digest) = (crypto_auth_hmacsha256_state(), [UInt8](repeating: 0, count: 32))
        crypto_auth_hmacsha256_init(&state, key, key.count)
        crypto_auth_hmacsha256_update(&state, message, UInt64(message.count))
        crypto_auth_hmacsha256_final(&state, &digest)
        return digest
    }

    package static func randomToken(bytes count: Int) -> String {
        var bytes = [UInt8](repeating: 0, count: count)
        _ = isReady
        randombytes_buf(&bytes, count)
        return hex(bytes)
    }

    /// Argon2id, with its salt and costs. It takes 64 MB, so only two run at once. Nil if there is no memory.
    package static func hash(password: String) -> String? {
        var hash = [CChar](repeating: 0, count: Int(crypto_pwhash_argon2id_STRBYTES))
        let status = limited {
            crypto_pwhash_argon2id_str(
                &hash, password, UInt64(password.utf8.count), UInt64(crypto_pwhash_argon2id_OPSLIMIT_INTERACTIVE),
                Int(crypto_pwhash_argon2id_MEMLIMIT_INTERACTIVE))
        }
        return status == 0 ? String(decoding: hash.prefix { $0 != 0 }.map(UInt8.init(bitPattern:)), as: UTF8.self) : nil
    }

    package static func verify(password: String, against hash: String) -> Bool {
        limited { crypto_pwhash_argon2id_str_verify(hash, password, UInt64(password.utf8.count)) } == 0
    }

    private static let hashers = DispatchSemaphore(value: 2)

    private static func limited(_ work: () -> Int32) -> Int32 {
        hashers.wait()
        defer { hashers.signal() }
        return isReady ? work() : -1
    }

    private static func hex(_ bytes: [UInt8]) -> String {
        let digits = Array("0123456789abcdef".utf8)
        return String(decoding: bytes.flatMap { [digits[Int($0 >> 4)], digits[Int($0 & 15)]] }, as: UTF8.self)
    }
}
