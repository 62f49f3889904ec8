/* opened.h: a table's files, admitted by the fence, and which version of them that is. */
#pragma once
#include "host/catalog/access.h"
#include "host/catalog/table.h"
#include "protocol/read.h"

typedef struct SmewOpenFile SmewOpenFile;
struct SmewOpenFile {
    char *path;
    int fd;              /* -1 for one of very many, which a worker gets by its path */
    struct stat status;  /* when it was opened */
    gboolean is_settled; /* it is old enough for any further change to show in its times */
    gboolean is_database;
    SmewOpenFile *log; /* a database's log or journal, or NULL */
    GBytes *edges;     /* its first and last bytes, if it was changed lately */
};

typedef struct {
    const SmewTable *table; /* borrowed */
    GPtrArray *files;       /* an SmewOpenFile for each of the table's; NULL for one left out */
    json_object *notes;     /* on those left out */
    gint64 bytes;
    char *lineage; /* PLACE-READING: what every version of the table begins with */
    char *version; /* PLACE-READING-VERSION; NULL unless every file is settled */
} SmewOpened;

SmewOpened *smew_opened_new(const SmewFence *fence, const SmewTable *table, GError **error);

/* The same for one of the tables of a call, which must see one version of a file that they share.
 * `earlier` are the others (SmewOpened). */
SmewOpened *smew_opened_among(const GPtrArray *earlier, const SmewFence *fence,
                              const SmewTable *table, GError **error);

void smew_opened_free(SmewOpened *opened);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewOpened, smew_opened_free)

/* What a worker needs to read the table; the caller clears it. Adds its files to `loan`. */
SmewReading smew_opened_lend(const SmewOpened *opened, SmewLoan *loan);

/* The deadline for reading it: timeout_s, and as much again for each 10 MB. */
gint64 smew_opened_deadline(const SmewOpened *opened, const SmewSettings *settings);

typedef enum { SMEW_UNCHANGED, SMEW_GROWN, SMEW_CHANGED } SmewChange;

/* What has become of its files since. One has grown when it is longer, and has the same edges. */
SmewChange smew_opened_change(const SmewOpened *opened);

/* Text that changes with the worker program, as another build may read or compute another way. */
const char *smew_opened_program(void);
