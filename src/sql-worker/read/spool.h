/* spool.h: bytes that a reader needs again later. They stay in memory up to an eighth of the
 * worker's limit, and then move to a nameless file in its scratch folder. */
#pragma once
#include "sql-worker/read/reader.h"

typedef struct SmewSpool SmewSpool;

SmewSpool *smew_spool_new(void);
void smew_spool_free(SmewSpool *spool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewSpool, smew_spool_free)

gboolean smew_spool_add(SmewSpool *spool, const void *data, size_t length, GError **error);
gint64 smew_spool_size(const SmewSpool *spool);

/* Moves `data`, which reading the bytes again needs, to be freed with the spool. */
void smew_spool_keep(SmewSpool *spool, gpointer data, GDestroyNotify free_data);

/* Says that the scratch folder failed with this errno, and returns FALSE. */
gboolean smew_spool_fail(int cause, GError **error);

/* A stretch of a spool or, with none, of a file. Borrows either. */
typedef struct {
    const SmewSpool *spool;
    int fd;
    gint64 start, end;
    const SmewInputFile *file; /* stands in for `fd`, if set */
} SmewExtent;

/* Leaves out a last line that has no line end, unless it is very long or the only one. */
void smew_extent_cut_to_lines(SmewExtent *text);

/* Reads exactly `length` bytes at `offset` of the spool or file. Any thread may. */
gboolean smew_extent_read(const SmewExtent *extent, gint64 offset, void *out, size_t length,
                          GError **error);
