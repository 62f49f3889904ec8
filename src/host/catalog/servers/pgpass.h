/* pgpass.h: PostgreSQL's password file. The host reads it, so that a worker sees one password. */
#pragma once
#include "protocol/remote.h"

/* Where Debian's and Fedora's servers listen, for an address with no host. */
#define SMEW_POSTGRESQL_SOCKETS "/var/run/postgresql"

/* The password in PGPASSFILE or ~/.pgpass, owned. NULL if there is none, or if others may read the
 * file. */
char *smew_pgpass_find(const SmewLogin *login);
