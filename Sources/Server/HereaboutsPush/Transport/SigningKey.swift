import COpenSSL
import Foundation
import HereaboutsText

/// A private key on the curve P-256, such as an APNs `.p8` file holds.
package final class SigningKey: @unchecked Sendable {
    let handle: OpaquePointer?

    /// A new one, for a stand-in.
    package init() {
        handle = hereabouts_make_p256()
    }

    package init(pem: Data, file: String) throws(InputError) {
        handle = pem.prefix(20_000).withUnsafeBytes { bytes in
            let source = BIO_new_mem_buf(bytes.baseAddress, Int32(bytes.count))
            defer { BIO_free(source) }
            // With no callback, OpenSSL would ask the terminal for a pass phrase.
            return source.flatMap { PEM_read_bio_PrivateKey($0, nil, { _, _, _, _ in -1 }, nil) }
        }
        defer { ERR_clear_error() }
        guard handle != nil else {
            throw InputError(
                file: file, "this is not an APNs key. Apple's .p8 file starts with -----BEGIN PRIVATE KEY-----")
        }
        var curve = [CChar](repeating: 0, count: 80)
        guard EVP_PKEY_get_group_name(handle, &curve, curve.count, nil) == 1, strcmp(curve, "prime256v1") == 0 else {
            throw InputError(file: file, "this key is not on the curve P-256, so it is not one for APNs")
        }
    }

    deinit { EVP_PKEY_free(handle) }

    package var pem: String { Self.text { PEM_write_bio_PrivateKey($0, handle, nil, nil, 0, nil, nil) } }

    /// ES256 as JWT has it: the two numbers, each padded to 32 bytes, and not OpenSSL's DER.
    package func signature(of message: [UInt8]) -> [UInt8] {
        let context = EVP_MD_CTX_new()
        defer { EVP_MD_CTX_free(context) }
        var (der, count) = ([UInt8](repeating: 0, count: 80), 80)
        guard EVP_DigestSignInit(context, nil, EVP_sha256(), nil, handle) == 1,
            EVP_DigestSign(context, &der, &count, message, message.count) == 1
        else { return [] }
        let parsed = der.withUnsafeBufferPointer { bytes in
            var start = bytes.baseAddress
            return d2i_ECDSA_SIG(nil, &start, count)
        }
        defer { ECDSA_SIG_free(parsed) }
        return [ECDSA_SIG_get0_r(parsed), ECDSA_SIG_get0_s(parsed)].flatMap { number in
            var half = [UInt8](repeating: 0, count: 32)
            BN_bn2binpad(number, &half, 32)
            return half
        }
    }

    package func verifies(_ signature: [UInt8], of message: [UInt8]) -> Bool {
        guard signature.count == 64 else { return false }
        let der = [signature[..<32], signature[32...]].flatMap { half -> [UInt8] in
            let digits = Array(half.drop { $0 == 0 })
            let number = (digits.first ?? 128 >= 128 ? [0] : []) + digits
            return [2, UInt8(number.count)] + number
        }
        let context = EVP_MD_CTX_new()
        defer {
            EVP_MD_CTX_free(context)
            ERR_clear_error()
        }
        return EVP_DigestVerifyInit(context, nil, EVP_sha256(), nil, handle) == 1
            && EVP_DigestVerify(context, [0x30, UInt8(der.count)] + der, der.count + 2, message, message.count) == 1
    }

    /// A certificate for 127.0.0.1 that this key signs itself, in PEM.
    package var loopbackCertificate: String {
        let (certificate, names) = (X509_new(), X509V3_EXT_conf_nid(nil, nil, NID_subject_alt_name, "IP:127.0.0.1"))
        defer {
            X509_free(certificate)
            X509_EXTENSION_free(names)
        }
        X509_set_version(certificate, 2)
        ASN1_INTEGER_set(X509_get_serialNumber(certificate), 1)
        X509_gmtime_adj(X509_getm_notBefore(certificate), -3600)
        X509_gmtime_adj(X509_getm_notAfter(certificate), 7 * 86_400)
        X509_NAME_add_entry_by_txt(
            X509_get_subject_name(certificate), "CN", MBSTRING_FLAG, "Hereabouts stand-in", -1, -1, 0)
        X509_set_issuer_name(certificate, X509_get_subject_name(certificate))
        X509_add_ext(certificate, names, -1)
        X509_set_pubkey(certificate, handle)
        X509_sign(certificate, handle, EVP_sha256())
        return Self.text { PEM_write_bio_X509($0, certificate) }
    }

    private static func text(_ write: (OpaquePointer?) -> Int32) -> String {
        let sink = BIO_new(BIO_s_mem())
        defer { BIO_free(sink) }
        var bytes = [UInt8](repeating: 0, count: 4096)
        let count = write(sink) == 1 ? BIO_read(sink, &bytes, 4096) : 0
        return String(decoding: bytes.prefix(max(Int(count), 0)), as: UTF8.self)
    }
}
