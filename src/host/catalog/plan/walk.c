#include "host/catalog/plan/walk.h"

#include "base/error.h"
#include "base/naming.h"
#include "os/files.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

enum { MAX_DEPTH = 8, MAX_FILES = 10000, MAX_ENTRIES = 100000 };
/* More web pages than these are a site or a manual, and not data. */
enum { MAX_PAGES = 50 };

#define UNKNOWN_KIND "It is not a kind of file that smew reads."
#define MAYBE_NO_TABLE "It may not be a table. Connect it by itself."
#define DATA_EXTENSIONS                                                                            \
    " 7z accdb arrow avro bz2 dat dbf dta feather geojson gz h5 mdb nc numbers orc rar rdata rds " \
    "sas7bdat sav tar tgz xlsb xml xpt xz zst "

/* The first pattern that a name fits decides. With no reason, it is not worth a word. */
static const struct {
    const char *pattern, *reason;
} passed_over[] = {
    {"*-wal", NULL},
    {"*-shm", NULL},
    {"*-journal", NULL},
    {"*.wal", NULL},
    {".*", "It is hidden."},
    {"~$*", "It is the lock file of an open workbook."},
    {"node_modules", "It holds a program's packages."},
    {"site-packages", "It holds a program's packages."},
    {"_temporary", "It holds the output of a job that has not finished."},
    {"__pycache__", NULL},
    {"__MACOSX", NULL},
};

typedef struct {
    SmewWalk *walk;
    const SmewFence *fence;
    const char *top;
    GPtrArray *folders; /* grows as it is walked */
    GPtrArray *pages;   /* of SmewFound */
    guint entries;
    char *parent; /* of the folder last opened, which the next one mostly shares */
    int parent_fd;
} Walker;

typedef struct {
    unsigned char type; /* as in a dirent */
    char name[];
} Entry;

static SmewWalk new_walk(void)
{
    return (SmewWalk){g_ptr_array_new_with_free_func((GDestroyNotify)smew_found_free),
                      g_ptr_array_new_with_free_func((GDestroyNotify)smew_found_free),
                      g_ptr_array_new_with_free_func(g_free),
                      g_ptr_array_new_with_free_func(g_free),
                      json_object_new_array(),
                      NULL};
}

void smew_walk_clear(SmewWalk *walk)
{
    g_ptr_array_unref(walk->found);
    g_ptr_array_unref(walk->strays);
    g_ptr_array_unref(walk->ruled);
    g_ptr_array_unref(walk->watched);
    json_object_put(walk->skipped);
    g_free(walk->cut);
}

/* Moves `found`. */
static void add_stray(SmewWalk *walk, SmewFound *found, const char *reason)
{
    smew_skipped_add(walk->skipped, found->place, reason);
    found->format = NULL;
    found->why_stray = g_strdup(reason);
    g_ptr_array_add(walk->strays, found);
}

gboolean smew_walk_is_missed(const SmewFound *stray)
{
    const char *dot = strrchr(stray->label, '.');
    g_autofree char *extension = g_ascii_strdown(dot ? dot + 1 : "", -1);
    return stray->is_folder || smew_format_of(stray->label, NULL) != NULL ||
           smew_naming_has((const char *[]){extension, NULL}, DATA_EXTENSIONS);
}

static const char *label_of(const Walker *walker, const char *path)
{
    size_t length = strlen(walker->top);
    return path[length] != '\0' ? path + length + 1 : strrchr(path, '/') + 1;
}

static void skip_folder(Walker *walker, const char *path, const char *reason)
{
    add_stray(walker->walk, smew_found_new_folder(path, label_of(walker, path)), reason);
}

static void add_folder(Walker *walker, const char *path)
{
    int depth = 1;
    for (const char *c = label_of(walker, path); *c != '\0'; c++)
        depth += *c == '/';
    if (depth > MAX_DEPTH)
        skip_folder(walker, path, "It is over 8 folders deep. Connect it by itself.");
    else
        g_ptr_array_add(walker->folders, g_strdup(path));
}

static void add_file(Walker *walker, const char *path, gboolean is_plain)
{
    g_autofree char *real = NULL;
    g_autoptr(GError) error = NULL;
    if (!is_plain)
        g_ptr_array_add(walker->walk->watched, g_strdup(path));
    if (!is_plain && walker->fence != NULL)
        smew_fd_close(smew_fence_open(walker->fence, path, &real, &error));
    if (real != NULL && g_file_test(real, G_FILE_TEST_IS_DIR)) {
        skip_folder(walker, path, "It is a link to a folder. Connect it by itself.");
        return;
    }
    SmewFound *found = smew_found_new(path, real ? real : path, label_of(walker, path));
    /* The fence never says what a link that it refuses leads to, so its name must. */
    found->is_folder = error != NULL && strchr(strrchr(path, '/'), '.') == NULL;
    if (error != NULL)
        add_stray(walker->walk, found, error->message);
    else if (found->format == NULL)
        add_stray(walker->walk, found, UNKNOWN_KIND);
    else if (g_str_equal(found->format->kind, "html"))
        g_ptr_array_add(walker->pages, found);
    else if (found->format->only_when_named)
        add_stray(walker->walk, found, MAYBE_NO_TABLE);
    else
        g_ptr_array_add(walker->walk->found, found);
    found->is_walked = TRUE;
}

static gboolean is_passed_over(SmewWalk *walk, const char *path, const char *name)
{
    const char *secret = smew_fence_forbids(name);
    if (secret != NULL) {
        g_autofree char *reason = g_strdup_printf("It is never read: %s.", secret);
        smew_skipped_add(walk->skipped, path, reason);
        return TRUE;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(passed_over); i++) {
        if (!smew_naming_fits(name, passed_over[i].pattern))
            continue;
        if (passed_over[i].reason != NULL)
            smew_skipped_add(walk->skipped, path, passed_over[i].reason);
        return TRUE;
    }
    return FALSE;
}

static void visit(Walker *walker, int folder_fd, const char *folder, const Entry *entry)
{
    g_autofree char *path = g_strconcat(folder, "/", entry->name, NULL);
    if (g_ascii_strcasecmp(entry->name, "_smew") == 0) {
        g_ptr_array_add(walker->walk->ruled, g_strdup(folder));
        return;
    }
    if (is_passed_over(walker->walk, path, entry->name))
        return;
    struct stat status = {.st_mode = DTTOIF(entry->type)};
    if (entry->type == DT_UNKNOWN &&
        fstatat(folder_fd, entry->name, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return;
    if (S_ISDIR(status.st_mode))
        add_folder(walker, path);
    else
        add_file(walker, path, S_ISREG(status.st_mode));
}

static int by_version(gconstpointer a, gconstpointer b)
{
    return strverscmp((*(Entry *const *)a)->name, (*(Entry *const *)b)->name);
}

static gboolean is_full(const Walker *walker)
{
    return walker->entries >= MAX_ENTRIES || walker->walk->found->len >= MAX_FILES;
}

static int open_true(const SmewFence *fence, const char *folder, GError **error)
{
    g_autofree char *real = NULL;
    g_auto(SmewFd) fd = fence ? smew_fence_open(fence, folder, &real, error)
                              : open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fence == NULL || fd < 0 || g_str_equal(real, folder))
        return g_steal_fd(&fd);
    smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE, "It has just been moved.");
    return -1;
}

/* The fence judges each parent, and no link is followed from there. */
static int open_folder(Walker *walker, const char *folder, GError **error)
{
    if (g_str_equal(folder, walker->top) ||
        (walker->fence != NULL && !smew_fence_covers(walker->fence, folder)))
        return open_true(walker->fence, folder, error);
    g_autofree char *parent = g_path_get_dirname(folder);
    if (g_strcmp0(parent, walker->parent) != 0 || walker->parent_fd < 0) {
        smew_fd_close(walker->parent_fd);
        g_free(walker->parent);
        walker->parent_fd = open_true(walker->fence, parent, error);
        walker->parent = g_steal_pointer(&parent);
    }
    return walker->parent_fd < 0 ? -1
                                 : openat(walker->parent_fd, strrchr(folder, '/') + 1,
                                          O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

static gboolean has_iceberg_log(int folder_fd)
{
    DIR *dir = fdopendir(openat(folder_fd, "metadata", O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    const struct dirent *entry = NULL;
    while (dir != NULL && (entry = readdir(dir)) != NULL &&
           !g_str_has_suffix(entry->d_name, ".metadata.json"))
        continue;
    if (dir != NULL)
        closedir(dir);
    return entry != NULL;
}

/* Where a log says which files are live, the files alone would give rows that were deleted. */
static gboolean take_logged_table(Walker *walker, int fd, const char *folder, const GPtrArray *all)
{
    for (guint i = 0; i < all->len; i++) {
        const char *name = ((const Entry *)all->pdata[i])->name;
        if (g_str_equal(name, "_delta_log")) {
            SmewFound *found = smew_found_new_folder(folder, label_of(walker, folder));
            found->format = &smew_format_delta;
            g_ptr_array_add(walker->walk->found, found);
            g_ptr_array_add(walker->walk->ruled, g_strdup(folder));
            return TRUE;
        }
        if (g_str_equal(name, ".hoodie") ||
            (g_str_equal(name, "metadata") && has_iceberg_log(fd))) {
            skip_folder(walker, folder,
                        "It is an Iceberg or Hudi table, whose log smew does not read. Export it "
                        "as Parquet.");
            return TRUE;
        }
    }
    return FALSE;
}

static void walk_folder(Walker *walker, const char *folder)
{
    g_autoptr(GError) error = NULL;
    int fd = open_folder(walker, folder, &error);
    DIR *dir = fd < 0 ? NULL : fdopendir(fd);
    if (dir == NULL) {
        g_autofree char *cause = g_strdup_printf("It cannot be opened: %s.", g_strerror(errno));
        smew_fd_close(fd);
        skip_folder(walker, folder, error ? error->message : cause);
        return;
    }
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(g_free);
    for (struct dirent *next; !is_full(walker) && (next = readdir(dir)); walker->entries++) {
        if (g_str_equal(next->d_name, ".") || g_str_equal(next->d_name, ".."))
            continue;
        size_t size = strlen(next->d_name) + 1;
        Entry *entry = g_malloc(sizeof *entry + size);
        entry->type = next->d_type;
        memcpy(entry->name, next->d_name, size);
        g_ptr_array_add(all, entry);
    }
    g_ptr_array_sort(all, by_version);
    if (!take_logged_table(walker, fd, folder, all))
        for (guint i = 0; i < all->len && walker->walk->found->len < MAX_FILES; i++)
            visit(walker, fd, folder, all->pdata[i]);
    if (is_full(walker))
        g_ptr_array_add(walker->walk->ruled, g_strdup(folder));
    closedir(dir);
}

static gboolean is_partition_of_delta(const char *folder)
{
    g_autofree char *above = g_strdup(folder);
    while (strchr(strrchr(above, '/'), '=') != NULL && strrchr(above, '/') > above)
        *strrchr(above, '/') = '\0';
    g_autofree char *log = g_build_filename(above, "_delta_log", NULL);
    return !g_str_equal(above, folder) && g_file_test(log, G_FILE_TEST_IS_DIR);
}

SmewWalk smew_walk(const SmewFence *fence, const char *folder)
{
    SmewWalk walk = new_walk();
    GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) pages = g_ptr_array_new();
    Walker walker = {&walk, fence, folder, folders, pages, .parent_fd = -1};
    if (is_partition_of_delta(folder))
        skip_folder(&walker, folder,
                    "It is a partition of a Delta table. Connect the whole table.");
    else
        g_ptr_array_add(folders, g_strdup(folder));
    for (guint i = 0; i < folders->len && !is_full(&walker); i++)
        walk_folder(&walker, folders->pdata[i]);
    for (guint i = 0; i < pages->len; i++) {
        ((SmewFound *)pages->pdata[i])->is_page = TRUE;
        if (pages->len > MAX_PAGES)
            add_stray(&walk, pages->pdata[i], MAYBE_NO_TABLE);
        else
            g_ptr_array_add(walk.found, pages->pdata[i]);
    }
    if (is_full(&walker)) {
        walk.cut = g_strdup_printf("A walk stops at %d data files or %d entries, so files are "
                                   "missing. Connect smaller folders.",
                                   MAX_FILES, MAX_ENTRIES);
        smew_skipped_add(walk.skipped, folder, walk.cut);
    }
    g_ptr_array_extend_and_steal(walk.watched, folders);
    smew_fd_close(walker.parent_fd);
    g_free(walker.parent);
    return walk;
}

/* NULL for a name that no folder could hold, or that is never read. */
static SmewFound *new_member(SmewWalk *walk, const SmewFound *archive, const char *member)
{
    g_autofree char *inner = g_canonicalize_filename(member ? member : "", "/");
    g_autofree char *place = g_strconcat(archive->place, inner + (inner[1] == '/'), NULL);
    g_auto(GStrv) names = g_strsplit(inner + 1, "/", -1);
    for (char **name = names; *name != NULL; name++)
        if (is_passed_over(walk, place, *name))
            return NULL;
    g_autofree char *label = g_strconcat(archive->label, place + strlen(archive->place), NULL);
    SmewFound *found = *names ? smew_found_new(place, archive->path, label) : NULL;
    if (found != NULL) {
        found->member = g_strdup(member);
        found->is_walked = TRUE;
    }
    return found;
}

static gboolean holds_delta_log(json_object *members)
{
    SMEW_JSON_EACH (member, members) {
        const char *name = smew_json_text(member, "name");
        if (name != NULL && strstr(name, "_delta_log/") != NULL)
            return TRUE;
    }
    return FALSE;
}

SmewWalk smew_walk_archive(const SmewFound *archive, json_object *inspection)
{
    SmewWalk walk = new_walk();
    json_object *members = smew_json_get(inspection, "members");
    const char *trouble = smew_json_text(smew_json_get(inspection, "error"), "message");
    if (holds_delta_log(members))
        trouble = "It holds a Delta table. Unpack it.";
    SMEW_JSON_EACH (member, trouble ? NULL : members) {
        SmewFound *found = new_member(&walk, archive, smew_json_text(member, "name"));
        if (found != NULL && (found->format == NULL || found->format->is_archive))
            add_stray(&walk, found, UNKNOWN_KIND);
        else if (found != NULL)
            g_ptr_array_add(walk.found, found);
    }
    SMEW_JSON_EACH (member, smew_json_get(inspection, "skipped")) {
        SmewFound *found = new_member(&walk, archive, smew_json_text(member, "name"));
        const char *reason = smew_json_text(member, "reason");
        if (found != NULL)
            add_stray(&walk, found, reason ? reason : UNKNOWN_KIND);
    }
    if (walk.found->len > 0)
        return walk;
    const SmewFound *first = walk.strays->len ? walk.strays->pdata[0] : NULL;
    g_autofree char *empty =
        g_strconcat("It holds no file that smew reads.", first ? " " : NULL,
                    first ? first->member : "", ": ", first ? first->why_stray : "", NULL);
    add_stray(&walk, smew_found_new_folder(archive->place, archive->label),
              trouble ? trouble : empty);
    return walk;
}
