/* opened.h: a table's files, open and admitted by the fence, and which version of them that is. */
#pragma once
#include "host/catalog/access.h"
#include "host/catalog/table.h"
#include "protocol/read.h"

typedef struct {
    const SmewTable *table; /* borrowed */
    GArray *fds;            /* for each file, its own and then its log's, or -1 */
    char *stamp;            /* of those, when they were opened */
    gint64 bytes;
    /* IDENTITY-READING-VERSION, each a digest. NULL when a file changed so lately that another
     * change could leave its times as they are. */
    char *version;
} SmewOpened;

SmewOpened *smew_opened_new(const SmewFence *fence, const SmewTable *table, GError **error);
void smew_opened_free(SmewOpened *opened);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewOpened, smew_opened_free)

/* What a worker needs to read the table; the caller clears it. Its descriptors are lent to
 * `readable`. */
SmewReading smew_opened_reading(const SmewOpened *opened, GArray *readable);

/* The deadline for reading it: timeout_s, and as much again for each 10 MB. */
gint64 smew_opened_deadline(const SmewOpened *opened, const SmewSettings *settings);

/* How every version of the table begins, whatever its reading keys. Owned. */
char *smew_opened_identity(const SmewTable *table);

/* Text that changes with any of the files behind `fds`; those below 0 are passed over. Owned. */
char *smew_opened_stamp(const int *fds, size_t count);
