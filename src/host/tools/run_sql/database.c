#include "host/tools/run_sql/database.h"

#include "base/formats.h"
#include "os/files.h"
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HEADER_BYTES = 20, DUCKDB_MARK_AT = 8, SQLITE_WRITE_VERSION_AT = 18, SQLITE_WAL = 2 };
enum { SQLITE_RESERVED_BYTE = 0x40000001 };

struct SmewDatabase {
    int folder;
    GArray *fds;
    GPtrArray *names; /* of the same files */
    gboolean is_duckdb;
};

#define FD(index) g_array_index(database->fds, int, index)

gboolean smew_database_is_named_duckdb(const char *path)
{
    const SmewFormat *format = smew_format_of(path, NULL);
    return format != NULL && g_str_equal(format->kind, "duckdb");
}

/* Whoever may write the database must be able to use its log. */
static int make_log(int folder, const char *name, const struct stat *like)
{
    int fd = openat(folder, name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd >= 0) {
        G_GNUC_UNUSED int is_given = fchown(fd, like->st_uid, like->st_gid);
        fchmod(fd, like->st_mode & ACCESSPERMS);
    }
    return fd;
}

/* With `like`, a missing file is made. */
static gboolean add_file(SmewDatabase *database, const char *path, const char *suffix,
                         const struct stat *like, GError **error)
{
    g_autofree char *base = g_path_get_basename(path), *name = g_strconcat(base, suffix, NULL);
    g_auto(SmewFd) fd = -1;
    do { /* another writer makes and removes the same log */
        fd = openat(database->folder, name, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
        if (fd < 0 && errno == ENOENT && like != NULL)
            fd = make_log(database->folder, name, like);
    } while (fd < 0 && errno == EEXIST);
    if (fd < 0 && errno == ENOENT && like == NULL && *suffix != '\0')
        return TRUE;
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0)
        return smew_fail(error, SMEW_ERROR_WRITE_FAILED,
                         "Nothing was written: %s%s cannot be opened for writing: %s.", path,
                         suffix, g_strerror(errno));
    if (!S_ISREG(status.st_mode) || smew_files_has_other_names(fd, "", &status))
        return smew_fail(error, SMEW_ERROR_WRITE_REFUSED,
                         "%s%s is a link or a folder. Only a plain file is written to.", path,
                         suffix);
    g_array_append_vals(database->fds, &(int){g_steal_fd(&fd)}, 1);
    g_ptr_array_add(database->names, g_steal_pointer(&name));
    return TRUE;
}

SmewDatabase *smew_database_open(int folder, const char *path, GError **error)
{
    g_autoptr(SmewDatabase) database = g_new(SmewDatabase, 1);
    *database = (SmewDatabase){folder, g_array_new(FALSE, FALSE, sizeof(int)),
                               .names = g_ptr_array_new_with_free_func(g_free)};
    if (!add_file(database, path, "", NULL, error))
        return NULL;
    char header[HEADER_BYTES] = {0};
    struct stat status = {0};
    fstat(FD(0), &status);
    gboolean is_sqlite =
        pread(FD(0), header, sizeof header, 0) > 0 && memcmp(header, "SQLite format 3", 16) == 0;
    database->is_duckdb = memcmp(header + DUCKDB_MARK_AT, "DUCK", 4) == 0 ||
                          (!is_sqlite && smew_database_is_named_duckdb(path));
    gboolean in_wal_mode = header[SQLITE_WRITE_VERSION_AT] == SQLITE_WAL;
    gboolean has_logs =
        database->is_duckdb
            ? add_file(database, path, ".wal", &status, error)
            : add_file(database, path, "-journal", in_wal_mode ? NULL : &status, error) &&
                  add_file(database, path, "-wal", in_wal_mode ? &status : NULL, error) &&
                  add_file(database, path, "-shm", in_wal_mode ? &status : NULL, error);
    fsync(folder); /* after a power cut, the log must be found */
    return has_logs ? g_steal_pointer(&database) : NULL;
}

/* SQLite writes a journal's first bytes last, and ignores one that lacks them. */
static gboolean is_spent(int fd, const char *name)
{
    struct stat status;
    char first = 1;
    if (fstat(fd, &status) != 0 || status.st_nlink == 0)
        return FALSE;
    return status.st_size == 0 ||
           (g_str_has_suffix(name, "-journal") && pread(fd, &first, 1, 0) == 1 && first == 0);
}

/* Both engines hold some lock on the database for as long as they use a log. A rollback journal is
 * only a writer's, so a reader's lock need not keep it. */
static void remove_empty_logs(const SmewDatabase *database)
{
    struct flock lock = {.l_type = F_WRLCK};
    if (database->fds->len == 2 && g_str_has_suffix(database->names->pdata[1], "-journal"))
        lock = (struct flock){.l_type = F_WRLCK, .l_start = SQLITE_RESERVED_BYTE, .l_len = 1};
    if (fcntl(FD(0), F_OFD_SETLK, &lock) != 0)
        return;
    for (guint i = 1; i < database->fds->len; i++)
        if (is_spent(FD(i), database->names->pdata[i]))
            unlinkat(database->folder, database->names->pdata[i], 0);
    /* A worker that is still ending shares the descriptor, and would keep the lock. */
    fcntl(FD(0), F_OFD_SETLK, &(struct flock){.l_type = F_UNLCK});
}

void smew_database_free(SmewDatabase *database)
{
    if (database == NULL)
        return;
    if (database->fds->len > 1)
        remove_empty_logs(database);
    for (guint i = 0; i < database->fds->len; i++)
        close(FD(i));
    g_array_unref(database->fds);
    g_ptr_array_unref(database->names);
    g_free(database);
}

const GArray *smew_database_files(const SmewDatabase *database)
{
    return database->fds;
}

gboolean smew_database_is_duckdb(const SmewDatabase *database)
{
    return database->is_duckdb;
}

gboolean smew_database_lost_a_log(const SmewDatabase *database)
{
    struct stat status;
    for (guint i = 1; i < database->fds->len; i++)
        if (fstat(FD(i), &status) == 0 && status.st_nlink == 0)
            return TRUE;
    return FALSE;
}
