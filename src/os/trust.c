#include "os/trust.h"

#include "os/files.h"

char *smew_trust_file(void)
{
    g_autofree char *bundled = smew_files_private("ca-certificates.crt");
    const char *const files[] = {
        "/etc/ssl/certs/ca-certificates.crt",                /* Debian, Ubuntu, Arch */
        "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem", /* Fedora, RHEL */
        "/etc/ssl/ca-bundle.pem",                            /* openSUSE */
        bundled,
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        if (g_file_test(files[i], G_FILE_TEST_IS_REGULAR))
            return g_strdup(files[i]);
    return NULL;
}
