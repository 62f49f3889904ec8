#include "sql-worker/read/spool.h"

#include "os/files.h"
#include "sandbox/job.h"
#include "sql-worker/read/held.h"
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

struct SmewSpool {
    GString *memory; /* NULL once the bytes are in `fd` */
    int fd;
    gint64 size;
    GSList *kept; /* of Kept */
};

typedef struct {
    gpointer data;
    GDestroyNotify free_data;
} Kept;

/* Of all the spools together, since one may stay for as long as its table. */
static gint64 bytes_in_memory;

static void free_memory(SmewSpool *spool)
{
    bytes_in_memory -= (gint64)spool->memory->len;
    g_string_free(g_steal_pointer(&spool->memory), TRUE);
}

SmewSpool *smew_spool_new(void)
{
    SmewSpool *spool = g_new(SmewSpool, 1);
    *spool = (SmewSpool){.memory = g_string_new(NULL), .fd = -1};
    return spool;
}

void smew_spool_keep(SmewSpool *spool, gpointer data, GDestroyNotify free_data)
{
    spool->kept = g_slist_prepend(spool->kept, g_memdup2(&(Kept){data, free_data}, sizeof(Kept)));
}

static void free_kept(gpointer data)
{
    Kept *kept = data;
    kept->free_data(kept->data);
    g_free(kept);
}

void smew_spool_free(SmewSpool *spool)
{
    if (spool == NULL)
        return;
    if (spool->memory != NULL)
        free_memory(spool);
    if (spool->fd >= 0)
        close(spool->fd);
    g_slist_free_full(spool->kept, free_kept);
    g_free(spool);
}

static gboolean move_to_disk(SmewSpool *spool)
{
    g_autofree char *path = g_build_filename(smew_granted()->scratch_dir, "spool-XXXXXX", NULL);
    spool->fd = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
    if (spool->fd < 0 || unlink(path) != 0 ||
        !smew_fd_write(spool->fd, spool->memory->str, spool->memory->len))
        return FALSE;
    free_memory(spool);
    return TRUE;
}

gboolean smew_spool_add(SmewSpool *spool, const void *data, size_t length, GError **error)
{
    const SmewGranted *granted = smew_granted();
    spool->size += (gint64)length;
    gboolean fits = bytes_in_memory + (gint64)length < granted->memory_mb * (1 << 20) / 8 ||
                    !granted->scratch_dir;
    if (spool->memory != NULL && fits) {
        bytes_in_memory += (gint64)length;
        g_string_append_len(spool->memory, data, (gssize)length);
        return TRUE;
    }
    return ((spool->memory == NULL || move_to_disk(spool)) &&
            smew_fd_write(spool->fd, data, length)) ||
           smew_spool_fail(errno, error);
}

gboolean smew_spool_fail(int cause, GError **error)
{
    return smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE,
                     "It needs working space on disk, and got none: %s.", g_strerror(cause));
}

gint64 smew_spool_size(const SmewSpool *spool)
{
    return spool->size;
}

gboolean smew_extent_read(const SmewExtent *extent, gint64 offset, void *out, size_t length,
                          GError **error)
{
    const SmewSpool *spool = extent->spool;
    if (spool != NULL && spool->memory != NULL) {
        memcpy(out, spool->memory->str + offset, length);
        return TRUE;
    }
    /* Not mmap: another program may shorten the file, and that must be an error, not a signal. */
    for (size_t done = 0; done < length;) {
        char *to = (char *)out + done;
        gint64 from = offset + (gint64)done;
        ssize_t count = spool == NULL && extent->file != NULL
                            ? smew_file_read(extent->file, from, to, length - done)
                            : pread(spool ? spool->fd : extent->fd, to, length - done, from);
        if (count == 0 || (count < 0 && errno != EINTR))
            return smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE, "Reading stopped: %s.",
                             count == 0 ? "the file changed meanwhile; ask again"
                                        : g_strerror(errno));
        done += MAX(count, 0);
    }
    return TRUE;
}

void smew_extent_cut_to_lines(SmewExtent *text)
{
    enum { LONGEST_LINE_BYTES = 256 << 10 };
    size_t length = MIN(text->end - text->start, LONGEST_LINE_BYTES);
    g_autofree char *tail = g_malloc(length + 1);
    const char *last = smew_extent_read(text, text->end - (gint64)length, tail, length, NULL)
                           ? memrchr(tail, '\n', length)
                           : NULL;
    if (last != NULL)
        text->end -= tail + length - (last + 1);
}
