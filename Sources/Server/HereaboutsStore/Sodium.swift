import CSodium
import Dispatch

/// The server's cryptography, from libsodium: hashes of content, random secrets, signatures and password hashes.
package enum Sodium {
    /// Argon2id takes 64 MB for each password, so only two are hashed at once, and a flood of sign-ins cannot use up
    /// the memory.
    private static let passwordHashingSlots = DispatchSemaphore(value: 2)

    /// libsodium must be started once in each process, which the first use of this property does.
    ///
    /// Starting fails only if the system has no source of randomness. libsodium then aborts when it is asked for some.
    private static let isStarted = sodium_init() >= 0

    /// The BLAKE2b hash of some bytes, in hexadecimal. `count` is the hash's size, from 16 to 64 bytes.
    package static func hash(_ bytes: [UInt8], count: Int = 16) -> String {
        startIfNeeded()
        var digest = [UInt8](repeating: 0, count: count)
        crypto_generichash(&digest, count, bytes, UInt64(bytes.count), nil, 0)
        return hexadecimal(digest)
    }

    /// The HMAC-SHA-256 of a message, with a key of any length. The server signs what it sends with this.
    package static func hmacSHA256(of message: [UInt8], key: [UInt8]) -> [UInt8] {
        var state = crypto_auth_hmacsha256_state()
        crypto_auth_hmacsha256_init(&state, key, key.count)
        crypto_auth_hmacsha256_update(&state, message, UInt64(message.count))

        var digest = [UInt8](repeating: 0, count: crypto_auth_hmacsha256_bytes())
        crypto_auth_hmacsha256_final(&state, &digest)
        return digest
    }

    /// Random bytes that are fit for a secret, in hexadecimal.
    package static func randomToken(bytes count: Int) -> String {
        startIfNeeded()
        var bytes = [UInt8](repeating: 0, count: count)
        randombytes_buf(&bytes, count)
        return hexadecimal(bytes)
    }

    /// Hashes a password with Argon2id. The result includes the salt, and the limits of time and memory that were used.
    /// Nil if there is no memory.
    package static func hash(password: String) -> String? {
        var hash = [CChar](repeating: 0, count: Int(crypto_pwhash_argon2id_STRBYTES))
        let isHashed = succeedsInHashingSlot {
            crypto_pwhash_argon2id_str(
                &hash, password, UInt64(password.utf8.count), UInt64(crypto_pwhash_argon2id_OPSLIMIT_INTERACTIVE),
                Int(crypto_pwhash_argon2id_MEMLIMIT_INTERACTIVE))
        }
        return isHashed ? string(fromCString: hash) : nil
    }

    /// Whether a password is the one from which ``hash(password:)`` made a hash.
    package static func verify(password: String, against hash: String) -> Bool {
        succeedsInHashingSlot {
            crypto_pwhash_argon2id_str_verify(hash, password, UInt64(password.utf8.count))
        }
    }

    private static func startIfNeeded() {
        _ = isStarted
    }

    /// Waits for a free slot, makes a call to libsodium, and returns whether that gave 0, for success.
    private static func succeedsInHashingSlot(_ call: () -> Int32) -> Bool {
        passwordHashingSlots.wait()
        defer { passwordHashingSlots.signal() }
        return isStarted && call() == 0
    }

    /// Two lower-case digits for each byte.
    private static func hexadecimal(_ bytes: [UInt8]) -> String {
        let capacityWithTerminator = 2 * bytes.count + 1
        var digits = [CChar](repeating: 0, count: capacityWithTerminator)
        sodium_bin2hex(&digits, capacityWithTerminator, bytes, bytes.count)
        return string(fromCString: digits)
    }

    private static func string(fromCString buffer: [CChar]) -> String {
        let bytes = buffer.prefix { $0 != 0 }.map(UInt8.init(bitPattern:))
        return String(decoding: bytes, as: UTF8.self)
    }
}
