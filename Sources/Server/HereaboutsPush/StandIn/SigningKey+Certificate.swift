import COpenSSL

extension SigningKey {
    /// A certificate is valid from an hour before it is made, so that a clock that is a little behind still accepts it.
    private static let certificateBackdatingSeconds = 3600
    /// A certificate is valid for a week.
    private static let certificateLifetimeSeconds = 7 * 86_400

    /// A new TLS certificate for 127.0.0.1, in PEM, for a local imitation of Apple's push service in tests.
    ///
    /// It is self-signed with this key. So a client must be given this same certificate as the authority to trust.
    package var loopbackCertificate: String {
        let certificate = X509_new()
        defer { X509_free(certificate) }
        X509_set_version(certificate, Int(X509_VERSION_3))
        ASN1_INTEGER_set(X509_get_serialNumber(certificate), 1)
        X509_gmtime_adj(X509_getm_notBefore(certificate), -Self.certificateBackdatingSeconds)
        X509_gmtime_adj(X509_getm_notAfter(certificate), Self.certificateLifetimeSeconds)

        // OpenSSL takes -1 as a position to mean the end of a list.
        let atEnd: Int32 = -1
        let commonName = "Hereabouts stand-in"
        let subject = X509_get_subject_name(certificate)
        // The final 0 makes the entry a component of the name by itself, and not a part of its neighbour.
        X509_NAME_add_entry_by_txt(subject, "CN", MBSTRING_FLAG, commonName, Int32(commonName.utf8.count), atEnd, 0)
        X509_set_issuer_name(certificate, subject)

        let address = X509V3_EXT_conf_nid(nil, nil, NID_subject_alt_name, "IP:127.0.0.1")
        defer { X509_EXTENSION_free(address) }
        X509_add_ext(certificate, address, atEnd)

        // `handle` is this key, as OpenSSL holds it.
        X509_set_pubkey(certificate, handle)
        X509_sign(certificate, handle, EVP_sha256())
        return Self.pemText { sink in PEM_write_bio_X509(sink, certificate) }
    }
}
