#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

// Swift imports no macros.
static inline EVP_PKEY *hereabouts_make_p256(void) { return EVP_EC_gen("P-256"); }
static inline void hereabouts_name_server(SSL *ssl, const char *host) { SSL_set_tlsext_host_name(ssl, host); }
static inline void hereabouts_configure(SSL_CTX *context) {
    SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
    SSL_CTX_set_mode(context, SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER);
}
