/* loan.h: the files that one worker may read, and the number by which a job names each. */
#pragma once
#include <glib.h>
#include <sys/stat.h>

typedef struct {
    GArray *fds;    /* of int, borrowed: they mean nothing once the worker has started */
    GString *named; /* as in SmewGrants */
    gint64 named_count;
    GHashTable *slots; /* the number of each version of a file, by its stamp */
} SmewLoan;

SmewLoan *smew_loan_new(void);
void smew_loan_free(SmewLoan *loan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewLoan, smew_loan_free)

/* The number of this version of a file among the descriptors; -1 if it is not lent. */
gint64 smew_loan_find(const SmewLoan *loan, const struct stat *status);

/* Adds `fd`, unless it is there, and gives its number. */
gint64 smew_loan_add(SmewLoan *loan, int fd, const struct stat *status);

/* Adds a file by its true path, which has no line end, and gives its number among those. */
gint64 smew_loan_name(SmewLoan *loan, const char *path, const struct stat *status);

/* Text that changes with any of these files, which are given as in SmewGrants. Owned. */
char *smew_loan_stamp_now(const GArray *fds, const char *named);

/* What tells one version of a file from another. No program can set ctime, so an edit that puts the
 * size and mtime back still shows. It has no padding. */
typedef struct {
    guint64 device, inode, size, modified_ns, changed_ns;
} SmewStamp;

SmewStamp smew_stamp_of(const struct stat *status);
