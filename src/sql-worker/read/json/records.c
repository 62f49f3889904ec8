#include "sql-worker/read/json/records.h"

#include "base/notes.h"
#include "base/text.h"
#include "os/files.h"
#include "sandbox/job.h"
#include "sql-worker/read/text/decode.h"
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BLOCK_BYTES = 1 << 18, LISTS_NAMED = 8 };

static gboolean rescan(const SmewExtent *text, SmewOutline *outline, GError **error)
{
    smew_outline_clear(outline);
    return smew_outline_scan(text, outline, error);
}

static gboolean unwrap(SmewExtent *text, SmewOutline *outline, const char *label,
                       json_object *notes, GError **error)
{
    if (outline->values != 1 || outline->list_keys->len == 0 || outline->list_end == 0)
        return TRUE;
    g_autofree char *keys = smew_text_list(outline->list_keys, LISTS_NAMED);
    if (outline->list_keys->len > 1) {
        smew_notes_add(
            notes, "json_wrapper",
            "%s is one object with several arrays of records (%s), so it is one row. Read "
            "an array with SELECT unnest(COLUMN, recursive := true).",
            label, keys);
        return TRUE;
    }
    smew_notes_add(
        notes, "json_wrapper",
        "%s: the rows are the records in \"%s\". The rest of the object around them is left "
        "out.",
        label, keys);
    text->start = outline->list_start;
    text->end = outline->list_end;
    return rescan(text, outline, error);
}

static gboolean copy_out(const SmewExtent *text, SmewRecords *records, GError **error)
{
    records->path = g_build_filename(smew_granted()->scratch_dir, "records-XXXXXX", NULL);
    records->is_copy = TRUE;
    g_auto(SmewFd) fd = g_mkstemp(records->path);
    g_autofree char *block = g_malloc(BLOCK_BYTES);
    for (gint64 at = text->start; at < text->end; at += BLOCK_BYTES) {
        size_t length = MIN(BLOCK_BYTES, text->end - at);
        if (!smew_extent_read(text, at, block, length, error))
            return FALSE;
        if (!smew_fd_write(fd, block, length))
            return smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE,
                             "its working copy cannot be written: %s.", g_strerror(errno));
    }
    return TRUE;
}

static gboolean prepare(SmewRecords *records, const SmewInputFile *file, const char *encoding,
                        gboolean unwraps, json_object *notes, GError **error)
{
    struct stat status = {0};
    fstat(file->fd, &status);
    g_autoptr(SmewSpool) spool = smew_spool_new();
    SmewExtent text = {.fd = file->fd, .end = status.st_size};
    SmewDecoder decoder = {.text = text, .encoding = encoding, .spool = spool};
    if (!smew_decode_all(&decoder, error))
        return FALSE;
    text = decoder.text;
    if (!rescan(&text, &records->outline, error) ||
        (unwraps && !unwrap(&text, &records->outline, file->label, notes, error)))
        return FALSE;
    smew_decode_note(&decoder, file->label, notes);
    if (records->outline.values == 0)
        return smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE, "it holds no JSON object or array.");
    if (text.spool != NULL || text.end - text.start != status.st_size)
        return copy_out(&text, records, error);
    records->path = smew_fd_path(file->fd);
    return TRUE;
}

SmewRecords *smew_records_find(const SmewInputFile *file, const char *encoding, gboolean unwraps,
                               json_object *notes, GError **error)
{
    g_autoptr(SmewRecords) records = g_new0(SmewRecords, 1);
    if (prepare(records, file, encoding, unwraps, notes, error))
        return g_steal_pointer(&records);
    g_prefix_error(error, "%s: ", file->label);
    return NULL;
}

void smew_records_free(SmewRecords *records)
{
    if (records == NULL)
        return;
    if (records->is_copy)
        unlink(records->path);
    smew_outline_clear(&records->outline);
    g_free(records->path);
    g_free(records);
}
