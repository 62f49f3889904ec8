/* smew-remote: the worker that holds one connection and its password, and no file of the user's. */
#include "os/trust.h"
#include "os/zone.h"
#include "protocol/remote.h"
#include "remote-worker/jobs.h"

int main(void)
{
    static const SmewHandler *const lists[] = {smew_client_handlers, NULL};
    static const char *system_paths[] = {
        NULL, NULL, /* filled in below */
        /* the clients' libraries */
        "/etc/ld.so.cache", "/lib", "/usr/lib", "/lib64", "/usr/lib64", "/usr/local/lib",
        /* host names */
        "/etc/hosts", "/etc/host.conf", "/etc/resolv.conf", "/etc/nsswitch.conf", "/etc/gai.conf",
        /* the system's trust, and none of its keys */
        "/etc/ssl/certs", "/etc/ssl/openssl.cnf", "/etc/pki/tls/openssl.cnf",
        "/etc/crypto-policies", "/usr/share/crypto-policies", "/usr/share/ca-certificates",
        "/usr/local/share/ca-certificates", SMEW_ZONE_FOLDER, NULL};
    static const SmewProgram program = {
        .name = SMEW_REMOTE_PROGRAM, .handlers = lists, .system_paths = system_paths};
    system_paths[0] = smew_files_private("");
    system_paths[1] = smew_trust_file();
    if (system_paths[1] == NULL)
        system_paths[1] = system_paths[0];
    return smew_program_main(&program);
}
