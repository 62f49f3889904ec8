#include "sql-worker/mount/input.h"

#include "base/notes.h"
#include "sql-worker/duckdb/allocator.h"
#include "sql-worker/mount/jobs.h"
#include "sql-worker/mount/mixed.h"
#include "sql-worker/read/zip/members.h"
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGE_BYTES = 16 << 20 };

static GArray *spares;       /* of int */
static guint lent;           /* how many of those have their copies */
static GPtrArray *all_files; /* lists of SmewInputFile, each ending with a NULL label */

int smew_mount_descriptor(gint64 number)
{
    const SmewGranted *granted = smew_granted();
    if (number < 0 || (size_t)number >= granted->readable_count + lent)
        return -1;
    return (size_t)number < granted->readable_count
               ? granted->readable[number]
               : g_array_index(spares, int, number - granted->readable_count);
}

/* Each holds an empty file meanwhile, which has no path, as a copy has none. */
const GArray *smew_mount_keep_spares(void)
{
    spares = g_array_new(FALSE, FALSE, sizeof(int));
    for (int fd = memfd_create("spare", MFD_CLOEXEC); fd >= 0;)
        fd = g_array_append_val(spares, fd)->len < SMEW_SPARE_DESCRIPTORS ? dup(fd) : -1;
    return spares;
}

gboolean smew_lend_job(G_GNUC_UNUSED const SmewNothing *job, G_GNUC_UNUSED SmewNothing *reply,
                       GError **error)
{
    if (smew_job_descriptor() < 0)
        return TRUE;
    if (spares == NULL || lent == spares->len ||
        dup2(smew_job_descriptor(), g_array_index(spares, int, lent)) < 0)
        return smew_fail(error, SMEW_ERROR_QUERY_CRASHED, "The worker can take no further file.");
    lent++;
    return TRUE;
}

static gboolean fill_file(const SmewReading *reading, const SmewGrantedFile *given,
                          SmewInputFile *file, GError **error)
{
    const SmewGranted *granted = smew_granted();
    *file = (SmewInputFile){.fd = smew_mount_descriptor(given->fd),
                            .log_fd = smew_mount_descriptor(given->log_fd),
                            .label = g_strdup(given->label),
                            .partition = json_object_get(given->partition),
                            .size = given->size,
                            .kind = g_intern_string(given->kind ? given->kind : reading->kind),
                            .part = g_intern_string(given->part)};
    if (given->member != NULL &&
        (file->fd = smew_zip_member(file->fd, given->member, given->label, error)) < 0)
        return FALSE;
    struct stat status;
    if (given->member != NULL && fstat(file->fd, &status) == 0)
        file->size = status.st_size;
    gboolean is_named = given->named >= 0 && (size_t)given->named < granted->named_count;
    file->path = is_named ? granted->named[given->named].path : smew_fd_path(file->fd);
    return TRUE;
}

gboolean smew_mount_input(const SmewReading *reading, SmewInput *input, GError **error)
{
    SmewInputFile *files = g_new0(SmewInputFile, reading->files->len + 1);
    all_files = all_files ? all_files : g_ptr_array_new();
    g_ptr_array_add(all_files, files);
    *input = (SmewInput){.kind = reading->kind,
                         .files = files,
                         .file_count = reading->files->len,
                         .merged = reading->merged,
                         .part = reading->part,
                         .options = reading->options};
    gint64 bytes = 0;
    for (guint i = 0; i < reading->files->len; i++) {
        if (!fill_file(reading, &g_array_index(reading->files, SmewGrantedFile, i), &files[i],
                       error))
            return FALSE;
        bytes += files[i].size;
    }
    if (bytes >= LARGE_BYTES)
        smew_allocator_tighten();
    return TRUE;
}

static gboolean put_label(const GMatchInfo *match, GString *out, G_GNUC_UNUSED gpointer data)
{
    g_autofree char *number = g_match_info_fetch(match, 1);
    const char *label = "the file";
    for (guint i = 0; i < all_files->len; i++)
        for (const SmewInputFile *file = all_files->pdata[i]; file->label != NULL; file++)
            label = file->fd == g_ascii_strtoll(number, NULL, 10) ? file->label : label;
    g_string_append(out, label);
    return FALSE;
}

void smew_mount_name_files(GError *error)
{
    if (all_files == NULL)
        return;
    g_autoptr(GRegex) paths = g_regex_new(SMEW_FD_PATH_PATTERN, G_REGEX_RAW, 0, NULL);
    g_autofree char *spelled = error->message;
    error->message = g_regex_replace_eval(paths, spelled, -1, 0, 0, put_label, NULL, NULL);
}

json_object *smew_mount_load(const SmewReading *reading, SmewDb db, const char *target,
                             gboolean copy, GError **error)
{
    SmewInput input;
    if (!smew_mount_input(reading, &input, error))
        return NULL;
    json_object *known = reading->facts;
    g_autoptr(json_object) facts = known ? smew_json_copy(known) : json_object_new_object();
    smew_notes_of(facts);
    SmewLoad load = {&input, db, reading->name, target, copy, facts};
    return smew_mixed_load(&load, error) ? g_steal_pointer(&facts) : NULL;
}
