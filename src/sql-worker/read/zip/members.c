#include "sql-worker/read/zip/members.h"

#include "base/formats.h"
#include "os/files.h"
#include "sandbox/job.h"
#include "sql-worker/modules/zip.h"
#include "sql-worker/read/module.h"
#include "sql-worker/read/text/decode.h"
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_ENTRIES = 100000, MAX_MEMBERS = 10000, BLOCK_BYTES = 256 << 10 };

/* A name may have 64 KB, and the host works on each of its folders. */
enum { MAX_NAME_BYTES = 1024, MAX_FOLDERS = 32 };

typedef struct {
    const SmewZipModule *zip;
    zip_t *file;
    char *version;
    GPtrArray *members;  /* their names, in the archive's order */
    GHashTable *indexes; /* by those names */
    json_object *skipped;
} Archive;

static void free_archive(Archive *archive)
{
    if (archive == NULL)
        return;
    if (archive->file != NULL)
        archive->zip->discard(archive->file);
    g_free(archive->version);
    g_hash_table_unref(archive->indexes);
    g_ptr_array_unref(archive->members);
    json_object_put(archive->skipped);
    g_free(archive);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Archive, free_archive)

/* A path with forward slashes and no empty step. NULL for what is not worth a word. */
static char *plain_name(const char *name)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_auto(GStrv) steps = g_strsplit_set(valid, "/\\", -1);
    g_autoptr(GString) path = g_string_new(NULL);
    for (char **step = steps; *step != NULL; step++) {
        if (g_str_equal(*step, "__MACOSX") || (**step == '\0' && step[1] == NULL))
            return NULL;
        if (**step != '\0' && !g_str_equal(*step, "."))
            g_string_append_printf(path, "%s%s", path->len ? "/" : "", *step);
    }
    return path->len > 0 ? g_strdup(path->str) : NULL;
}

static gboolean is_too_long(const char *name)
{
    int folders = 0;
    for (const char *c = name; *c != '\0'; c++)
        folders += *c == '/';
    return folders > MAX_FOLDERS || strlen(name) > MAX_NAME_BYTES;
}

static const char *reason_to_skip(const Archive *archive, const char *name, const zip_stat_t *entry)
{
    const SmewFormat *format = smew_format_of(name, NULL);
    if (*name == '.' || strstr(name, "/.") || g_str_has_prefix(name, "~$") || strstr(name, "/~$"))
        return "It is hidden.";
    if (format == NULL)
        return "It is not a kind of file that smew reads.";
    if (is_too_long(name))
        return "Its path has over 1,024 bytes or 32 folders. Unpack the archive.";
    if (format->is_archive)
        return "It is an archive inside an archive. Unpack the outer one.";
    if (entry->encryption_method != ZIP_EM_NONE)
        return "It is encrypted with a password. Unpack the archive.";
    if (g_hash_table_contains(archive->indexes, name))
        return "The archive has another file of this name, which was read.";
    return archive->members->len < MAX_MEMBERS ? NULL : "An archive gives at most 10,000 files.";
}

/* The end of a long path, which keeps its extension. Owned. */
static char *end_of(const char *name)
{
    const char *slash = strrchr(name, '/'), *file = slash ? slash + 1 : name;
    if (strlen(file) > NAME_MAX)
        file = g_utf8_find_next_char(strchr(file, '\0') - NAME_MAX - 1, NULL);
    return g_strconcat("…/", file, NULL);
}

static void skip(json_object *skipped, const char *name, const char *reason)
{
    json_object *entry = smew_json_push(skipped, json_object_new_object());
    g_autofree char *short_name = is_too_long(name) ? end_of(name) : NULL;
    smew_json_set_text(entry, "name", short_name ? short_name : name);
    smew_json_set_text(entry, "reason", reason);
}

/* The limit is on the sum, since the members of a bomb can share their packed bytes. */
static gboolean list_members(Archive *archive, gint64 packed_bytes, GError **error)
{
    gint64 count = archive->zip->count(archive->file, 0), total = 0;
    if (count > MAX_ENTRIES)
        return smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE,
                         "It has more than %d entries, which is the limit. Unpack it first.",
                         MAX_ENTRIES);
    zip_stat_t entry;
    for (gint64 i = 0; i < count; i++) {
        gboolean named = archive->zip->stat(archive->file, i, 0, &entry) == 0 && entry.name;
        g_autofree char *name = named ? plain_name(entry.name) : NULL;
        const char *reason = name ? reason_to_skip(archive, name, &entry) : NULL;
        if (reason != NULL && smew_json_length(archive->skipped) < MAX_MEMBERS)
            skip(archive->skipped, name, reason);
        if (name == NULL || reason != NULL)
            continue;
        total += (gint64)MIN(entry.size, G_MAXINT64 / MAX_ENTRIES);
        g_hash_table_insert(archive->indexes, name, GSIZE_TO_POINTER(i));
        g_ptr_array_add(archive->members, g_steal_pointer(&name));
    }
    return smew_decode_check_unpacked(packed_bytes, total, error);
}

/* The last archive stays open, or each of its members would pay for listing them all. Borrowed. */
static const Archive *open_archive(int fd, GError **error)
{
    static Archive *last;
    struct stat status = {0};
    fstat(fd, &status);
    g_autofree char *version = g_strdup_printf(
        "%ju %ju %jd %jd.%ld", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino,
        (intmax_t)status.st_size, (intmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
    if (last != NULL && g_str_equal(last->version, version))
        return last;
    g_clear_pointer(&last, free_archive);
    const SmewZipModule *zip = smew_module_load("smew-zip.so", error);
    if (zip == NULL)
        return NULL;
    g_autofree char *path = smew_fd_path(fd);
    g_autoptr(Archive) archive = g_new(Archive, 1);
    *archive = (Archive){zip,
                         zip->open(path, ZIP_RDONLY, NULL),
                         g_steal_pointer(&version),
                         g_ptr_array_new_with_free_func(g_free),
                         g_hash_table_new(g_str_hash, g_str_equal),
                         json_object_new_array()};
    if (archive->file == NULL)
        return smew_fail_null(error, SMEW_ERROR_SOURCE_UNREADABLE,
                              "It is no zip archive, or is cut short. Get a new copy of the file.");
    if (list_members(archive, status.st_size, error))
        last = g_steal_pointer(&archive);
    return last;
}

static gboolean unpack(const Archive *archive, const char *member, int out, GError **error)
{
    gpointer index = NULL;
    zip_stat_t entry;
    if (!g_hash_table_lookup_extended(archive->indexes, member, NULL, &index) ||
        archive->zip->stat(archive->file, GPOINTER_TO_SIZE(index), 0, &entry) != 0)
        return smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE,
                         "Its archive no longer holds it. Ask again.");
    zip_file_t *opened = archive->zip->open_entry(archive->file, entry.index, 0);
    if (opened == NULL)
        return smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE,
                         "It does not unpack (%s). Unpack the archive with another program.",
                         archive->zip->describe(archive->file));
    g_autofree char *block = g_malloc(BLOCK_BYTES);
    guint64 done = 0;
    gint64 length = 0;
    int failure = 0;
    /* The limit was checked against the stated size, which can lie. */
    while (failure == 0 && done <= entry.size &&
           (length = archive->zip->read_entry(opened, block, BLOCK_BYTES)) > 0) {
        failure = smew_fd_write(out, block, length) ? 0 : errno;
        done += length;
        smew_job_progress((double)done / (double)MAX(entry.size, done));
    }
    archive->zip->close_entry(opened);
    if (failure != 0)
        return smew_spool_fail(failure, error);
    return (length == 0 && done == entry.size) ||
           smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE,
                     "It is damaged: it does not unpack to the size and checksum that its archive "
                     "states. Get a new copy of the archive.");
}

static int unpacked_copy(const Archive *archive, const char *member, GError **error)
{
    static GHashTable *copies; /* by the archive's version and the member's name */
    copies = copies ? copies : g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *key = g_strjoin(" ", archive->version, member, NULL);
    gpointer known = NULL;
    if (g_hash_table_lookup_extended(copies, key, NULL, &known))
        return GPOINTER_TO_INT(known);
    /* It keeps a name, by which the engine's lockdown admits it. */
    g_autofree char *path = g_build_filename(smew_granted()->scratch_dir, "member-XXXXXX", NULL);
    g_auto(SmewFd) fd = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
    if (fd < 0 ? !smew_spool_fail(errno, error) : !unpack(archive, member, fd, error)) {
        unlink(path);
        return -1;
    }
    g_hash_table_insert(copies, g_steal_pointer(&key), GINT_TO_POINTER(fd));
    return g_steal_fd(&fd);
}

int smew_zip_member(int fd, const char *member, const char *label, GError **error)
{
    const Archive *archive = open_archive(fd, error);
    int copy = archive ? unpacked_copy(archive, member, error) : -1;
    if (copy < 0)
        g_prefix_error(error, "%s: ", label);
    return copy;
}

static gboolean is_surely_data(const char *name)
{
    return !smew_format_of(name, NULL)->only_when_named;
}

/* A .txt beside other data is mostly a README, but alone it is what the archive was made for. */
static json_object *inspect(const SmewInput *input, G_GNUC_UNUSED SmewDb db, GError **error)
{
    const Archive *archive = open_archive(input->files[0].fd, error);
    if (archive == NULL) {
        g_prefix_error(error, "%s: ", input->files[0].label);
        return NULL;
    }
    json_object *reply = json_object_new_object();
    json_object *members = smew_json_set(reply, "members", json_object_new_array());
    json_object *skipped = smew_json_set(reply, "skipped", smew_json_copy(archive->skipped));
    gboolean has_data = FALSE;
    for (guint i = 0; i < archive->members->len; i++)
        has_data |= is_surely_data(archive->members->pdata[i]);
    for (guint i = 0; i < archive->members->len; i++) {
        const char *name = archive->members->pdata[i];
        if (has_data && !is_surely_data(name))
            skip(skipped, name, "It may not be a table. Unpack it, and connect it by itself.");
        else
            smew_json_set_text(smew_json_push(members, json_object_new_object()), "name", name);
    }
    return reply;
}

static gboolean load(SmewLoad *load, GError **error)
{
    return smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE,
                     "%s is an archive. Name one of the tables in it.",
                     load->input->files[0].label);
}

const SmewReader smew_reader_zip = {.kind = "zip", .inspect = inspect, .load = load};
