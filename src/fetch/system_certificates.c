/* Linked into the tarball's cudaenv-fetch only. Its libcurl was built for no distribution in
 * particular, and so does not know where this one keeps the certificates that it trusts. */
#include <stdlib.h>
#include <unistd.h>

__attribute__((constructor)) static void trust_system_certificates(void)
{
    static const char *const bundles[] = {
        "/etc/ssl/certs/ca-certificates.crt", /* Debian, Ubuntu, Arch */
        "/etc/pki/tls/certs/ca-bundle.crt",   /* RHEL */
        "/etc/ssl/ca-bundle.pem",             /* SUSE */
        "/etc/ssl/cert.pem",
        NULL,
    };
    const char *chosen = getenv("SSL_CERT_FILE");
    if (chosen && *chosen)
        return;
    const char *const *bundle = bundles;
    while (*bundle && access(*bundle, R_OK) != 0)
        bundle++;
    /* With none, the error names the usual file. */
    setenv("SSL_CERT_FILE", *bundle ? *bundle : bundles[0], 1);
}
