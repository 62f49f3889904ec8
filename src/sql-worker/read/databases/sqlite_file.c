/* A file system for SQLite (a VFS) that holds a database and one log. In exclusive locking mode
 * SQLite indexes a -wal file on its own heap. The locks that it then asks for are pretended: the
 * one real lock is a reader's, on the bytes that SQLite's file format sets aside.
 *
 * A writer that died left a hot journal. SQLite plays it back as usual, but the pages that it
 * restores go to a private file, and are read from there. */
#include "sql-worker/read/databases/sqlite_file.h"

#include "os/files.h"
#include "sandbox/job.h"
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
    int fd, log_fd, journal_fd; /* borrowed; the last two may be -1 */
    int restored_fd;            /* the restored pages, each at its own offset */
    GHashTable *restored;       /* their offsets */
    int page_bytes;
    gint64 restored_size; /* of the database before the write; -1 if there was none */
    Version version;
    sqlite3 *handle;
};

typedef struct {
    sqlite3_file base;
    int fd;               /* -1 is an empty file */
    SmewSqlite *database; /* NULL for a log */
} File;

static int fd_holding(const File *file, sqlite3_int64 offset)
{
    const SmewSqlite *database = file->database;
    if (database == NULL || database->page_bytes == 0)
        return file->fd;
    gpointer page = GSIZE_TO_POINTER(offset - offset % database->page_bytes);
    return g_hash_table_contains(database->restored, page) ? database->restored_fd : file->fd;
}

static int read_at(sqlite3_file *file, void *out, int wanted, sqlite3_int64 offset)
{
    int fd = fd_holding((File *)file, offset);
    ssize_t length = fd < 0 ? 0 : pread(fd, out, wanted, offset);
    if (length < 0)
        return SQLITE_IOERR_READ;
    memset((char *)out + length, 0, wanted - length);
    return length == wanted ? SQLITE_OK : SQLITE_IOERR_SHORT_READ;
}

static int size_of(sqlite3_file *file, sqlite3_int64 *size)
{
    const File *own = (File *)file;
    struct stat status = {0};
    int failed = own->fd >= 0 && fstat(own->fd, &status) != 0;
    gboolean is_restored = own->database != NULL && own->database->restored_size >= 0;
    *size = is_restored ? own->database->restored_size : status.st_size;
    return failed ? SQLITE_IOERR_FSTAT : SQLITE_OK;
}

static int open_private_file(void)
{
    g_autofree char *path = g_build_filename(smew_granted()->scratch_dir, "pages-XXXXXX", NULL);
    int fd = smew_granted()->scratch_dir ? g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600) : -1;
    if (fd >= 0)
        unlink(path);
    return fd;
}

/* Only a playback writes, and to the database only whole pages. */
static int restore_page(sqlite3_file *file, const void *bytes, int length, sqlite3_int64 offset)
{
    SmewSqlite *database = ((File *)file)->database;
    if (database == NULL)
        return SQLITE_OK;
    if (database->restored_fd < 0)
        database->restored_fd = open_private_file();
    if (pwrite(database->restored_fd, bytes, length, offset) != length)
        return SQLITE_FULL;
    database->page_bytes = length;
    sqlite3_int64 size = 0;
    size_of(file, &size);
    database->restored_size = MAX(size, offset + length);
    g_hash_table_add(database->restored, GSIZE_TO_POINTER(offset));
    return SQLITE_OK;
}

static int restore_size(sqlite3_file *file, sqlite3_int64 size)
{
    if (((File *)file)->database != NULL)
        ((File *)file)->database->restored_size = size;
    return SQLITE_OK;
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
        .xWrite = restore_page,
        .xTruncate = restore_size,
        .xSync = pretend,
        .xFileSize = size_of,
        .xLock = pretend,
        .xUnlock = pretend,
        .xCheckReservedLock = say_unreserved,
        .xFileControl = know_no_control,
        .xSectorSize = give_zero,
        .xDeviceCharacteristics = give_zero,
    };
    SmewSqlite *sqlite = (SmewSqlite *)vfs;
    File opened = {{&methods}, .fd = -1};
    if (flags & SQLITE_OPEN_MAIN_DB)
        opened = (File){{&methods}, sqlite->fd, sqlite};
    else if (flags & (SQLITE_OPEN_WAL | SQLITE_OPEN_MAIN_JOURNAL))
        opened.fd = flags & SQLITE_OPEN_WAL ? sqlite->log_fd : sqlite->journal_fd;
    else if (!(flags & SQLITE_OPEN_SUPER_JOURNAL))
        opened.base.pMethods = NULL;
    *(File *)file = opened;
    if (given_flags != NULL)
        *given_flags = sqlite->journal_fd >= 0 ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY;
    return opened.base.pMethods ? SQLITE_OK : SQLITE_CANTOPEN;
}

static int keep_file(G_GNUC_UNUSED sqlite3_vfs *vfs, G_GNUC_UNUSED const char *name,
                     G_GNUC_UNUSED int sync)
{
    return SQLITE_OK;
}

static int find_file(sqlite3_vfs *vfs, const char *name, G_GNUC_UNUSED int flags, int *exists)
{
    const SmewSqlite *sqlite = (SmewSqlite *)vfs;
    if (g_str_equal(name, "source-wal"))
        *exists = sqlite->log_fd >= 0;
    else if (g_str_equal(name, "source-journal"))
        *exists = sqlite->journal_fd >= 0;
    else /* a write to several databases is committed once its super-journal is gone */
        *exists = access(name, F_OK) == 0;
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

static gboolean is_same_file(int fd, const struct stat *other)
{
    struct stat status;
    return fstat(fd, &status) == 0 && status.st_dev == other->st_dev &&
           status.st_ino == other->st_ino;
}

/* The journal of a running writer is left alone: under our lock, it has not touched the file. */
static gboolean has_writer(int fd)
{
    struct flock writer = {.l_type = F_RDLCK, .l_start = RESERVED_BYTE, .l_len = 1};
    return fcntl(fd, F_GETLK, &writer) == 0 && writer.l_type != F_UNLCK;
}

/* The last writer to leave moves a log into the database, and deletes it. */
static gboolean take_log(SmewSqlite *sqlite, const SmewInputFile *file, GError **error)
{
    g_autofree char *link = smew_fd_path(file->fd);
    g_autofree char *path = g_file_read_link(link, NULL);
    g_autofree char *journal_path = g_strconcat(path ? path : link, "-journal", NULL);
    struct stat log, journal;
    gboolean has_log = fstat(file->log_fd, &log) == 0 && log.st_nlink > 0;
    gboolean has_journal = stat(journal_path, &journal) == 0;
    gboolean log_is_journal = has_log && has_journal && is_same_file(file->log_fd, &journal);
    if (has_log && !log_is_journal)
        sqlite->log_fd = file->log_fd;
    else if (!has_journal || journal.st_size == 0 || has_writer(file->fd))
        return TRUE;
    else if (log_is_journal)
        sqlite->journal_fd = file->log_fd;
    else if (access(journal_path, F_OK) == 0) /* not that of a writer who has just given up */
        return smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE,
                         "%s may hold half of a write that was cut off, and its -journal file "
                         "cannot be read. Opening it once in SQLite undoes such a write.",
                         file->label);
    return TRUE;
}

SmewSqlite *smew_sqlite_open(const SmewInputFile *file, GError **error)
{
    if (!lock_as_reader(file->fd))
        return smew_database_locked(file, error), NULL;
    g_autoptr(SmewSqlite) sqlite = g_new(SmewSqlite, 1);
    *sqlite = (SmewSqlite){.fd = file->fd,
                           .log_fd = -1,
                           .journal_fd = -1,
                           .restored_fd = -1,
                           .restored = g_hash_table_new(NULL, NULL),
                           .restored_size = -1};
    if (!take_log(sqlite, file, error))
        return NULL;
    sqlite->version = version_of(sqlite);
    register_vfs(sqlite);
    int mode = sqlite->journal_fd >= 0 ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY;
    int status =
        sqlite3_open_v2("source", &sqlite->handle, mode | SQLITE_OPEN_NOMUTEX, sqlite->vfs_name);
    if (status != SQLITE_OK)
        return smew_database_damaged(file, sqlite3_errstr(status), error), NULL;
    sqlite3_db_config(sqlite->handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    sqlite3_db_config(sqlite->handle, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    /* Passes over a definition that this version cannot parse, where it would refuse the file. */
    sqlite3_db_config(sqlite->handle, SQLITE_DBCONFIG_WRITABLE_SCHEMA, 1, NULL);
    sqlite3_exec(sqlite->handle,
                 "PRAGMA locking_mode = EXCLUSIVE; PRAGMA temp_store = MEMORY;"
                 "PRAGMA cell_size_check = ON; PRAGMA query_only = ON; BEGIN",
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
    smew_fd_close(sqlite->restored_fd);
    g_hash_table_unref(sqlite->restored);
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

gboolean smew_sqlite_is_of(const SmewSqlite *sqlite, const SmewInputFile *file)
{
    struct stat status;
    return fstat(file->fd, &status) == 0 && is_same_file(sqlite->fd, &status);
}

gboolean smew_sqlite_was_rolled_back(const SmewSqlite *sqlite)
{
    return sqlite->restored_size >= 0;
}

sqlite3_stmt *smew_sqlite_prepare(sqlite3 *handle, const char *sql)
{
    sqlite3_stmt *statement = NULL;
    sqlite3_prepare_v2(handle, sql, -1, &statement, NULL);
    return statement;
}

const char *smew_sqlite_text(sqlite3_stmt *statement, int column)
{
    const char *text = (const char *)sqlite3_column_text(statement, column);
    return text ? text : "";
}
