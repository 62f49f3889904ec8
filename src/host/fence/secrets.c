/* secrets.c: names under which credentials are usually kept. */
#include "host/fence/fence.h"

#include "base/naming.h"

static const char *const folders[] = {
    ".aws",     ".azure", ".docker",    ".gcloud",  ".git",
    ".gnupg",   ".kube",  ".pki",       ".mozilla", ".password-store",
    ".secrets", ".ssh",   ".terraform", "gcloud",   "keyrings",
};

static const char *const files[] = {
    ".env",
    ".env.*",
    "*.env",
    ".envrc",
    ".git-credentials",
    ".htpasswd",
    ".netrc",
    ".npmrc",
    ".pgpass",
    ".pypirc",
    "*.pem",
    "*.key",
    "*.p12",
    "*.pfx",
    "*.jks",
    "*.kdbx",
    "*.keystore",
    "*.tfstate",
    "id_rsa*",
    "id_dsa*",
    "id_ecdsa*",
    "id_ed25519*",
    "*credentials.json",
    "credentials.csv",
    "credentials.db",
    "*_accesskeys.csv",
    "client_secret*.json",
    "service?account*.json",
    "secrets.json",
    "token.json",
    "auth.json",
    "logins.json",
    "cookies.sqlite",
    "key4.db",
};

const char *smew_fence_forbids(const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
        if (smew_naming_fits(lower, folders[i]))
            return "a folder of that name holds credentials";
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        if (smew_naming_fits(lower, files[i]))
            return "a file of that name holds credentials";
    return NULL;
}
