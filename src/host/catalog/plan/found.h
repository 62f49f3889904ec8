/* found.h: what is known of the sources' files before any is opened. */
#pragma once
#include "base/formats.h"
#include "host/catalog/table.h"

/* A file or folder that was connected. */
typedef struct {
    char *path; /* the true one */
    char *name; /* given by whoever connected it, or NULL */
    char *part; /* the only sheet or table that it is about, or NULL */
    json_object *options;
    json_object *without; /* [{path, member?, part?}]: what was disconnected since */
    guint rank;           /* a lower one was there first, and keeps its names */
    guint file_count;
    gboolean is_folder;
} SmewSource;

typedef struct SmewFound SmewFound;
typedef struct SmewGroup SmewGroup;

/* A file's or a group's claim to a table name. */
typedef struct SmewNamed {
    char *wanted, *name;
    const char *folder; /* where it lies: the first `folder_length` bytes */
    size_t folder_length;
    const SmewSource *source;
    struct SmewNamed *next_rival; /* that wants the same name */
    SmewFound *file;
    SmewGroup *group;
} SmewNamed;

/* What a file's name and folders say of it as a piece of a table. */
typedef struct {
    char *base;   /* the words that stay: "sales" of sales_2025-03 (1).csv */
    char *period; /* the words that vary: "2025 03"; "" for none */
    char *within; /* the other words of its dated folders: "backup" of backup_2025; or NULL */
    char *mark;   /* the words that make it a copy or revision; NULL for none */
    size_t plain_length; /* of the file's key before that mark */
    size_t root_length;  /* of its place, up to the folder above any dated or key=value ones */
    gboolean is_partition;
    gboolean is_dated;     /* it names a year or a month, and not just a number */
    gboolean is_by_folder; /* only its folders vary */
    gboolean is_doubtful;  /* its only period is a word such as "set" */
} SmewStem;

struct SmewFound {
    char *place;  /* where it was found, which may be a link or inside an archive */
    char *path;   /* its true path, or its archive's */
    char *member; /* its name in that archive, or NULL */
    char *label;  /* its path under the source */
    char *key;    /* its stem, as a table's name */
    /* NULL for a stray: a file or folder that was passed over, and that a series may then lack. */
    const SmewFormat *format;
    char *why_stray;
    gboolean is_folder;
    gboolean is_page;   /* a web page that a walk came by, which need not hold a table */
    gboolean is_walked; /* its whole folder was connected, and not just it */

    /* Set by plan.h. */
    SmewNamed named;
    SmewStem stem;
    SmewGroup *series, *family; /* that it may belong to, or NULL */

    /* Set as tables are made. */
    GPtrArray *tables; /* of SmewTable, borrowed: its main ones; NULL until they are made */
    gboolean has_further;
    SmewTable *holder; /* the series or family that stands for it in listings, or NULL */
};

/* Files that are one table, if their columns agree. */
struct SmewGroup {
    SmewNamed named;
    GPtrArray *files; /* of SmewFound, borrowed */
    char *folder;
    gboolean is_made;
    gboolean has_table;
};

/* A folder with a _delta_log, which is one table and is never looked into here. */
extern const SmewFormat smew_format_delta;

/* Its format is NULL when `label` is not named as a data file is. */
SmewFound *smew_found_new(const char *place, const char *path, const char *label);
SmewFound *smew_found_new_folder(const char *path, const char *label);
void smew_found_free(SmewFound *found);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewFound, smew_found_free)

/* All borrowed from `found`. */
SmewTableFile smew_found_file(const SmewFound *found);

/* Text that stands for the group, or for `part` (may be NULL) of the file, from run to run. It ends
 * with a line that holds `part`. Owned. */
char *smew_named_identity(const SmewNamed *named, const char *part);

/* Whether it is of a kind that a series or family can hold. */
gboolean smew_found_may_merge(const SmewFound *found);

/* `text` as a table's name, never empty. Owned. */
char *smew_names_from(const char *text);

/* That of the last part of the first `length` bytes of `path`, without an archive's extension. */
char *smew_names_from_folder(const char *path, size_t length);

/* The length of the folder that holds what the first `length` bytes of `path` name. */
size_t smew_names_parent(const char *path, size_t length);
