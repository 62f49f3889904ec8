/* grants.h: what the fence knows, shared by its reading and writing halves. */
#pragma once
#include "host/fence/fence.h"

/* Every path here is a true one. */
struct SmewFence {
    GPtrArray *readable, *writable; /* each grants itself and all under it */
    GPtrArray *folders;             /* those of `readable` that are folders */
    GPtrArray *too_broad;           /* asked for, and not granted */
    GPtrArray *own;                 /* smew's own folders */
    char *workspace, *exports, *config_file;
    guint serial;
};

/* The true path of an open file, owned by the caller. */
char *smew_grants_path_of(int fd);

/* The first of `roots` that holds `real`, or NULL. */
const char *smew_grants_holder(const GPtrArray *roots, const char *real);

/* Why some part of this path is never read or written; NULL if none is. */
const char *smew_grants_secret_in(const char *real);
