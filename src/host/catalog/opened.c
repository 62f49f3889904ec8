#include "host/catalog/opened.h"

#include "base/halves.h"
#include "base/notes.h"
#include "base/text.h"
#include "host/cache/cache.h"
#include "os/files.h"
#include <fcntl.h>
#include <unistd.h>

/* How coarse a file system's clock may be, with and without parts of a second. */
enum { FINE_TICK_US = 25000, COARSE_TICK_US = 2000000 };
enum { BYTES_A_TIMEOUT = 10 << 20, FILES_NAMED = 12 };
enum { MAY_GROW_FOR_S = 60, EDGE_BYTES = 1024 };

/* A table keeps its descriptors up to this share of the limit, since calls run side by side. The
 * engine finds a Parquet file sooner by its path, so those go by name from a smaller number on. */
enum { SHARE_OF_DESCRIPTORS = 8, MANY_PARQUET_FILES = 100 };

static gint64 age_of(const struct stat *status)
{
    return ABS(g_get_real_time() - status->st_ctim.tv_sec * G_USEC_PER_SEC -
               status->st_ctim.tv_nsec / 1000);
}

static GBytes *read_edges(int fd, gint64 size)
{
    size_t each = MIN(size, EDGE_BYTES);
    char edges[2 * EDGE_BYTES];
    gboolean whole = pread(fd, edges, each, 0) == (ssize_t)each &&
                     pread(fd, edges + each, each, size - (gint64)each) == (ssize_t)each;
    return whole ? g_bytes_new(edges, 2 * each) : NULL;
}

static void release_file(gpointer file);

static void clear_file(gpointer data)
{
    SmewOpenFile *file = data;
    smew_fd_close(file->fd);
    release_file(file->log);
    g_bytes_unref(file->edges);
    g_free(file->path);
}

static void release_file(gpointer file)
{
    if (file != NULL)
        g_rc_box_release_full(file, clear_file);
}

/* Takes `fd`, which may be -1. */
static SmewOpenFile *file_with(int fd, const char *path, const struct stat *status)
{
    SmewOpenFile *file = g_rc_box_new0(SmewOpenFile);
    *file = (SmewOpenFile){.path = g_strdup(path), .fd = fd, .status = *status};
    file->is_settled =
        age_of(&file->status) > (file->status.st_ctim.tv_nsec ? FINE_TICK_US : COARSE_TICK_US);
    return file;
}

static SmewOpenFile *file_of(int fd, const char *path)
{
    struct stat status = {0};
    fstat(fd, &status);
    return file_with(fd, path, &status);
}

static SmewOpenFile *open_log(const char *path)
{
    static const char *const suffixes[] = {"-wal", ".wal", "-journal"};
    int fd = -1;
    for (size_t i = 0; fd < 0 && i < G_N_ELEMENTS(suffixes); i++)
        fd = smew_fence_open_log(path, suffixes[i]);
    return fd >= 0 ? file_of(fd, path) : NULL;
}

static const char *kind_of(const SmewTable *table, const SmewTableFile *file)
{
    return file->kind ? file->kind : table->kind;
}

/* The engine takes a path as a pattern. */
static gboolean goes_by_name(const SmewTable *table, const SmewTableFile *file, gint64 most_held)
{
    if (g_str_equal(kind_of(table, file), "parquet"))
        most_held = MIN(most_held, MANY_PARQUET_FILES);
    return table->files->len > most_held && file->member == NULL &&
           strpbrk(file->path, "*?[\\\n") == NULL && g_utf8_validate(file->path, -1, NULL);
}

static SmewOpenFile *open_file(const SmewFence *fence, const SmewTable *table,
                               const SmewTableFile *wanted, gint64 most_held, GError **error)
{
    g_autofree char *real = NULL;
    int fd = smew_fence_open(fence, wanted->path, &real, error);
    if (fd < 0)
        return NULL;
    SmewOpenFile *file = file_of(fd, real);
    /* A folder would grant the worker all that is in it. */
    if (!g_str_equal(real, wanted->path) || !S_ISREG(file->status.st_mode)) {
        release_file(file);
        return smew_fail_null(error, SMEW_ERROR_SOURCE_UNREADABLE,
                              "%s has just been replaced. Ask again.", wanted->path);
    }
    const char *kind = kind_of(table, wanted);
    file->is_database = g_str_equal(kind, "sqlite") || g_str_equal(kind, "duckdb");
    if (file->is_database)
        file->log = open_log(real);
    else if (age_of(&file->status) < MAY_GROW_FOR_S * G_TIME_SPAN_SECOND)
        file->edges = read_edges(fd, file->status.st_size);
    if (!file->is_database && goes_by_name(table, wanted, most_held))
        close(g_steal_fd(&file->fd));
    return file;
}

/* What follows the table's own folder in `path`, or NULL. */
static const char *under_folder(const SmewTable *table, const char *path)
{
    size_t length = strlen(table->path);
    return strncmp(path, table->path, length) == 0 && path[length] == '/' ? path + length + 1
                                                                          : NULL;
}

/* The folder of a table that has many files; -1 for any other table. */
static int open_folder(const SmewFence *fence, const SmewTable *table)
{
    g_autofree char *real = NULL;
    g_auto(SmewFd) fd = table->files->len > MANY_PARQUET_FILES
                            ? smew_fence_open(fence, table->path, &real, NULL)
                            : -1;
    return fd >= 0 && g_str_equal(real, table->path) ? g_steal_fd(&fd) : -1;
}

typedef struct {
    const SmewFence *fence;
    const SmewTable *table;
    int folder;
    gpointer *files;
} Admission;

/* A Parquet file cannot grow, so one that goes by name need not be opened here at all. */
static void admit_unopened(guint index, gpointer data)
{
    const Admission *admission = data;
    const SmewTable *table = admission->table;
    const SmewTableFile *wanted = table->files->pdata[index];
    struct stat status;
    if (g_str_equal(kind_of(table, wanted), "parquet") &&
        goes_by_name(table, wanted, MANY_PARQUET_FILES) && under_folder(table, wanted->path) &&
        smew_fence_admits_under(admission->fence, admission->folder, strlen(table->path),
                                wanted->path, &status))
        admission->files[index] = file_with(-1, wanted->path, &status);
}

static SmewOpenFile *find_among(const GPtrArray *all, const char *path)
{
    for (guint i = 0; all != NULL && i < all->len; i++) {
        const GPtrArray *files = ((SmewOpened *)all->pdata[i])->files;
        SmewOpenFile *file = files->len == 1 ? files->pdata[0] : NULL;
        if (file != NULL && g_str_equal(file->path, path))
            return g_rc_box_acquire(file);
    }
    return NULL;
}

/* A series does without the files that cannot be opened, and says so. */
static gboolean open_files(SmewOpened *opened, const GPtrArray *earlier, const SmewFence *fence,
                           GError **error)
{
    const SmewTable *table = opened->table;
    g_autoptr(GPtrArray) missing = g_ptr_array_new();
    g_autoptr(GError) cause = NULL;
    gint64 most_held = smew_fd_limit() / SHARE_OF_DESCRIPTORS;
    g_auto(SmewFd) folder = open_folder(fence, table);
    g_ptr_array_set_size(opened->files, (int)table->files->len);
    if (folder >= 0)
        smew_halves_run(table->files->len, admit_unopened,
                        &(Admission){fence, table, folder, opened->files->pdata});
    for (guint i = 0; i < table->files->len; i++) {
        if (opened->files->pdata[i] != NULL)
            continue;
        const SmewTableFile *wanted = table->files->pdata[i];
        const SmewTableFile *before = i > 0 ? table->files->pdata[i - 1] : NULL;
        SmewOpenFile *file = before && opened->files->pdata[i - 1] &&
                                     g_str_equal(before->path, wanted->path) /* an archive */
                                 ? g_rc_box_acquire(opened->files->pdata[i - 1])
                                 : find_among(earlier, wanted->path);
        file = file ? file : open_file(fence, table, wanted, most_held, cause ? NULL : &cause);
        opened->files->pdata[i] = file;
        if (file == NULL)
            g_ptr_array_add(missing, wanted->label);
        /* Any other cause, such as a lack of descriptors, is no fault of that file. */
        if (file == NULL && (!table->merged || access(wanted->path, R_OK) == 0 ||
                             missing->len == table->files->len))
            return g_propagate_error(error, g_steal_pointer(&cause)), FALSE;
    }
    g_autofree char *labels = smew_text_list(missing, FILES_NAMED);
    if (cause != NULL)
        smew_notes_add(opened->notes, "files_left_out", "%s leaves out %s. %s", table->title,
                       labels, cause->message);
    return TRUE;
}

static void add_text(GChecksum *sum, const char *text)
{
    g_checksum_update(sum, (const guchar *)(text ? text : ""), text ? (gssize)strlen(text) + 1 : 1);
}

static json_object *reading_keys(const SmewTable *table)
{
    json_object *options = smew_json_copy(table->options);
    json_object_object_del(options, "merge");
    return options;
}

const char *smew_opened_program(void)
{
    static char *stamp;
    if (g_once_init_enter(&stamp)) {
        g_autofree char *program = smew_files_private(SMEW_SQL_PROGRAM);
        struct stat status = {0};
        stat(program, &status);
        SmewStamp found = smew_stamp_of(&status);
        g_once_init_leave(&stamp, g_base64_encode((const guchar *)&found, sizeof found));
    }
    return stamp;
}

static char *lineage_of(const SmewTable *table)
{
    const SmewTableFile *only = table->files->len == 1 ? table->files->pdata[0] : NULL;
    g_autoptr(json_object) options = reading_keys(table);
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    const char *texts[] = {table->path,
                           table->kind,
                           table->title,
                           table->part,
                           only ? only->member : NULL,
                           table->merged ? "merged" : NULL,
                           smew_json_print(options),
                           smew_opened_program()};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        add_text(sum, texts[i]);
    g_autofree char *place = smew_cache_place(table->path);
    return g_strdup_printf("%s-%.32s", place, g_checksum_get_string(sum));
}

static void find_version(SmewOpened *opened)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    gboolean settled = TRUE;
    for (guint i = 0; i < opened->files->len; i++) {
        const SmewTableFile *named = opened->table->files->pdata[i];
        const char *texts[] = {named->label, named->member, named->kind, named->part,
                               named->partition ? smew_json_print(named->partition) : NULL};
        for (size_t j = 0; j < G_N_ELEMENTS(texts); j++)
            add_text(sum, texts[j]);
        for (const SmewOpenFile *file = opened->files->pdata[i]; file != NULL; file = file->log) {
            SmewStamp stamp = smew_stamp_of(&file->status);
            g_checksum_update(sum, (const guchar *)&stamp, sizeof stamp);
            opened->bytes += file->status.st_size;
            settled &= file->is_settled;
        }
    }
    opened->lineage = lineage_of(opened->table);
    if (settled)
        opened->version = g_strdup_printf("%s-%.32s", opened->lineage, g_checksum_get_string(sum));
}

SmewOpened *smew_opened_among(const GPtrArray *earlier, const SmewFence *fence,
                              const SmewTable *table, GError **error)
{
    g_autoptr(SmewOpened) opened = g_new(SmewOpened, 1);
    *opened = (SmewOpened){.table = table,
                           .files = g_ptr_array_new_with_free_func(release_file),
                           .notes = json_object_new_array()};
    if (!open_files(opened, earlier, fence, error))
        return NULL;
    find_version(opened);
    return g_steal_pointer(&opened);
}

SmewOpened *smew_opened_new(const SmewFence *fence, const SmewTable *table, GError **error)
{
    return smew_opened_among(NULL, fence, table, error);
}

void smew_opened_free(SmewOpened *opened)
{
    if (opened == NULL)
        return;
    g_ptr_array_unref(opened->files);
    json_object_put(opened->notes);
    g_free(opened->lineage);
    g_free(opened->version);
    g_free(opened);
}

static gint64 lend(const SmewOpenFile *file, SmewLoan *loan)
{
    return file && file->fd >= 0 ? smew_loan_add(loan, file->fd, &file->status) : -1;
}

SmewReading smew_opened_lend(const SmewOpened *opened, SmewLoan *loan)
{
    const SmewTable *table = opened->table;
    SmewReading reading = {.kind = g_strdup(table->kind),
                           .name = g_strdup(table->title),
                           .part = g_strdup(table->part),
                           .merged = table->merged,
                           .options = reading_keys(table),
                           .files = g_array_new(FALSE, FALSE, sizeof(SmewGrantedFile))};
    for (guint i = 0; i < table->files->len; i++) {
        const SmewTableFile *named = table->files->pdata[i];
        const SmewOpenFile *file = opened->files->pdata[i];
        if (file == NULL)
            continue;
        SmewGrantedFile granted = {
            .named = file->fd < 0 ? smew_loan_name(loan, file->path, &file->status) : -1,
            .size = file->status.st_size,
            .label = g_strdup(named->label),
            .member = g_strdup(named->member),
            .kind = g_strdup(named->kind),
            .part = g_strdup(named->part),
            .partition = json_object_get(named->partition)};
        granted.fd = lend(file, loan);
        granted.log_fd = lend(file->log, loan);
        g_array_append_val(reading.files, granted);
    }
    return reading;
}

gint64 smew_opened_deadline(const SmewOpened *opened, const SmewSettings *settings)
{
    gint64 deadline = smew_engine_deadline(settings);
    gint64 more = settings->timeout_s * G_TIME_SPAN_SECOND * (opened->bytes / BYTES_A_TIMEOUT);
    return deadline ? deadline + more : 0;
}

/* `folder` is the table's, or -1. It spares the kernel most of each path. */
static SmewChange change_of(const SmewTable *table, int folder, const SmewOpenFile *file)
{
    struct stat now;
    const char *relative = folder >= 0 ? under_folder(table, file->path) : NULL;
    if ((file->fd >= 0
             ? fstat(file->fd, &now)
             : fstatat(folder, relative ? relative : file->path, &now, AT_SYMLINK_NOFOLLOW)) != 0)
        return SMEW_CHANGED;
    SmewStamp before = smew_stamp_of(&file->status), after = smew_stamp_of(&now);
    if (memcmp(&before, &after, sizeof before) == 0)
        return SMEW_UNCHANGED;
    if (file->edges == NULL || after.size <= before.size)
        return SMEW_CHANGED;
    const SmewNamedFile named = {file->path, before.device, before.inode};
    g_auto(SmewFd) reopened = file->fd < 0 ? smew_named_open(&named, O_RDONLY) : -1;
    g_autoptr(GBytes) edges = read_edges(MAX(file->fd, reopened), file->status.st_size);
    return edges && g_bytes_equal(edges, file->edges) ? SMEW_GROWN : SMEW_CHANGED;
}

typedef struct {
    const SmewOpened *opened;
    int folder;
    _Atomic gboolean seen[SMEW_CHANGED + 1];
} Look;

static void look_at(guint index, gpointer data)
{
    Look *look = data;
    for (const SmewOpenFile *file = look->opened->files->pdata[index]; file; file = file->log)
        look->seen[change_of(look->opened->table, look->folder, file)] = TRUE;
}

SmewChange smew_opened_change(const SmewOpened *opened)
{
    g_auto(SmewFd) folder = opened->files->len > MANY_PARQUET_FILES
                                ? open(opened->table->path, O_PATH | O_DIRECTORY | O_CLOEXEC)
                                : -1;
    Look look = {.opened = opened, .folder = folder};
    smew_halves_run(opened->files->len, look_at, &look);
    return look.seen[SMEW_CHANGED] ? SMEW_CHANGED
           : look.seen[SMEW_GROWN] ? SMEW_GROWN
                                   : SMEW_UNCHANGED;
}
