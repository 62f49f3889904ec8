/* A file system for SQLite (a VFS) that holds two files. In exclusive locking mode SQLite indexes
 * the log on its own heap. The locks that it then asks for are pretended: the one real lock is a
 * reader's, on the bytes that SQLite's file format sets aside. */
#include "sql-worker/read/databases/sqlite_file.h"

#include "os/files.h"
#include "sql-worker/read/databases/database.h"
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    PENDING_BYTE = 0x40000000,
    RESERVED_BYTE,
    SHARED_FIRST,
    SHARED_BYTES = 510,
    LOCK_WAIT_MS = 2000,
    LOCK_POLL_MS = 2,
    LOG_HEADER_BYTES = 32,
};

/* Appending to the log changes none of this. Its header changes when it starts again. */
typedef struct {
    struct timespec modified;
    char log_header[LOG_HEADER_BYTES];
} Version;

struct SmewSqlite {
    sqlite3_vfs vfs; /* first, so that its callbacks find the rest */
    char vfs_name[32];
    int fd, log_fd;
    Version version;
    sqlite3 *handle;
};

typedef struct {
    sqlite3_file base;
    int fd; /* -1 is an empty file */
} File;

static int read_at(sqlite3_file *file, void *out, int wanted, sqlite3_int64 offset)
{
    int fd = ((File *)file)->fd;
    ssize_t length = fd < 0 ? 0 : pread(fd, out, wanted, offset);
    if (length < 0)
        return SQLITE_IOERR_READ;
    memset((char *)out + length, 0, wanted - length);
    return length == wanted ? SQLITE_OK : SQLITE_IOERR_SHORT_READ;
}

static int size_of(sqlite3_file *file, sqlite3_int64 *size)
{
    int fd = ((File *)file)->fd;
    struct stat status = {0};
    int failed = fd >= 0 && fstat(fd, &status) != 0;
    *size = status.st_size;
    return failed ? SQLITE_IOERR_FSTAT : SQLITE_OK;
}

static int refuse_write(G_GNUC_UNUSED sqlite3_file *file, G_GNUC_UNUSED const void *bytes,
                        G_GNUC_UNUSED int length, G_GNUC_UNUSED sqlite3_int64 offset)
{
    return SQLITE_READONLY;
}

static int refuse_truncate(G_GNUC_UNUSED sqlite3_file *file, G_GNUC_UNUSED sqlite3_int64 size)
{
    return SQLITE_READONLY;
}

static int give_zero(G_GNUC_UNUSED sqlite3_file *file)
{
    return 0;
}

static int pretend(G_GNUC_UNUSED sqlite3_file *file, G_GNUC_UNUSED int level)
{
    return SQLITE_OK;
}

static int say_unreserved(G_GNUC_UNUSED sqlite3_file *file, int *reserved)
{
    *reserved = FALSE;
    return SQLITE_OK;
}

static int know_no_control(G_GNUC_UNUSED sqlite3_file *file, G_GNUC_UNUSED int operation,
                           G_GNUC_UNUSED void *argument)
{
    return SQLITE_NOTFOUND;
}

static int open_file(sqlite3_vfs *vfs, G_GNUC_UNUSED const char *name, sqlite3_file *file,
                     int flags, int *given_flags)
{
    static const sqlite3_io_methods methods = {
        .iVersion = 1,
        .xClose = give_zero,
        .xRead = read_at,
        .xWrite = refuse_write,
        .xTruncate = refuse_truncate,
        .xSync = pretend,
        .xFileSize = size_of,
        .xLock = pretend,
        .xUnlock = pretend,
        .xCheckReservedLock = say_unreserved,
        .xFileControl = know_no_control,
        .xSectorSize = give_zero,
        .xDeviceCharacteristics = give_zero,
    };
    const SmewSqlite *sqlite = (SmewSqlite *)vfs;
    gboolean known = (flags & (SQLITE_OPEN_MAIN_DB | SQLITE_OPEN_WAL)) != 0;
    *(File *)file =
        (File){{known ? &methods : NULL}, flags & SQLITE_OPEN_WAL ? sqlite->log_fd : sqlite->fd};
    if (given_flags != NULL)
        *given_flags = SQLITE_OPEN_READONLY;
    return known ? SQLITE_OK : SQLITE_CANTOPEN;
}

static int keep_file(G_GNUC_UNUSED sqlite3_vfs *vfs, G_GNUC_UNUSED const char *name,
                     G_GNUC_UNUSED int sync)
{
    return SQLITE_OK;
}

static int find_file(sqlite3_vfs *vfs, const char *name, G_GNUC_UNUSED int flags, int *exists)
{
    *exists = g_str_has_suffix(name, "-wal") && ((SmewSqlite *)vfs)->log_fd >= 0;
    return SQLITE_OK;
}

static int keep_name(G_GNUC_UNUSED sqlite3_vfs *vfs, const char *name, int capacity, char *out)
{
    g_strlcpy(out, name, capacity);
    return SQLITE_OK;
}

static void register_vfs(SmewSqlite *sqlite)
{
    sqlite3_vfs *vfs = &sqlite->vfs;
    *vfs = *sqlite3_vfs_find(NULL); /* for its clock and its random numbers */
    g_snprintf(sqlite->vfs_name, sizeof sqlite->vfs_name, "smew-%p", (void *)sqlite);
    vfs->zName = sqlite->vfs_name;
    vfs->szOsFile = sizeof(File);
    vfs->xOpen = open_file;
    vfs->xDelete = keep_file;
    vfs->xAccess = find_file;
    vfs->xFullPathname = keep_name;
    sqlite3_vfs_register(vfs, FALSE);
}

/* FALSE only for a conflict: a file system with no locks has no locked file. */
static gboolean set_lock(int fd, short type, off_t start, off_t length)
{
    struct flock lock = {.l_type = type, .l_whence = SEEK_SET, .l_start = start, .l_len = length};
    return fcntl(fd, F_SETLK, &lock) == 0 || (errno != EAGAIN && errno != EACCES);
}

/* A writer that holds the pending byte is waiting for the readers to leave, and goes first. */
static gboolean lock_as_reader(int fd)
{
    for (int waited = 0; waited < LOCK_WAIT_MS; waited += LOCK_POLL_MS) {
        gboolean locked = set_lock(fd, F_RDLCK, PENDING_BYTE, 1) &&
                          set_lock(fd, F_RDLCK, SHARED_FIRST, SHARED_BYTES);
        set_lock(fd, F_UNLCK, PENDING_BYTE, 1);
        if (locked)
            return TRUE;
        g_usleep(LOCK_POLL_MS * G_TIME_SPAN_MILLISECOND);
    }
    return FALSE;
}

static Version version_of(const SmewSqlite *sqlite)
{
    struct stat status = {0};
    fstat(sqlite->fd, &status);
    Version version = {.modified = status.st_mtim};
    read_at(&(File){.fd = sqlite->log_fd}.base, version.log_header, LOG_HEADER_BYTES, 0);
    return version;
}

SmewSqlite *smew_sqlite_open(const SmewInputFile *file, GError **error)
{
    if (!lock_as_reader(file->fd))
        return smew_database_locked(file, error), NULL;
    g_autoptr(SmewSqlite) sqlite = g_new0(SmewSqlite, 1);
    /* The last writer to leave moves the log into the database, and deletes it. */
    struct stat log;
    sqlite->fd = file->fd;
    sqlite->log_fd = fstat(file->log_fd, &log) == 0 && log.st_nlink > 0 ? file->log_fd : -1;
    sqlite->version = version_of(sqlite);
    register_vfs(sqlite);
    int status = sqlite3_open_v2("source", &sqlite->handle,
                                 SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, sqlite->vfs_name);
    if (status != SQLITE_OK)
        return smew_database_damaged(file, sqlite3_errstr(status), error), NULL;
    sqlite3_db_config(sqlite->handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    sqlite3_db_config(sqlite->handle, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_exec(sqlite->handle,
                 "PRAGMA locking_mode = EXCLUSIVE; PRAGMA temp_store = MEMORY;"
                 "PRAGMA cell_size_check = ON",
                 NULL, NULL, NULL);
    return g_steal_pointer(&sqlite);
}

void smew_sqlite_free(SmewSqlite *sqlite)
{
    if (sqlite == NULL)
        return;
    sqlite3_close(sqlite->handle);
    sqlite3_vfs_unregister(&sqlite->vfs);
    set_lock(sqlite->fd, F_UNLCK, SHARED_FIRST, SHARED_BYTES);
    g_free(sqlite);
}

sqlite3 *smew_sqlite_handle(const SmewSqlite *sqlite)
{
    return sqlite->handle;
}

gboolean smew_sqlite_overtaken(const SmewSqlite *sqlite)
{
    Version now = version_of(sqlite);
    return memcmp(&now, &sqlite->version, sizeof now) != 0;
}

gboolean smew_sqlite_has_stray_journal(const SmewSqlite *sqlite)
{
    g_autofree char *link = smew_fd_path(sqlite->fd);
    g_autofree char *path = g_file_read_link(link, NULL);
    g_autofree char *journal = g_strconcat(path ? path : link, "-journal", NULL);
    struct stat status;
    struct flock writer = {.l_type = F_RDLCK, .l_start = RESERVED_BYTE, .l_len = 1};
    return stat(journal, &status) == 0 && status.st_size > 0 &&
           fcntl(sqlite->fd, F_GETLK, &writer) == 0 && writer.l_type == F_UNLCK;
}
