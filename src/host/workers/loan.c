#include "host/workers/loan.h"

#include <string.h>

static guint64 nanoseconds(struct timespec time)
{
    return (guint64)time.tv_sec * 1000000000 + time.tv_nsec;
}

SmewStamp smew_stamp_of(const struct stat *status)
{
    return (SmewStamp){status->st_dev, status->st_ino, status->st_size,
                       nanoseconds(status->st_mtim), nanoseconds(status->st_ctim)};
}

static GBytes *key_of(const struct stat *status)
{
    SmewStamp stamp = smew_stamp_of(status);
    return g_bytes_new(&stamp, sizeof stamp);
}

SmewLoan *smew_loan_new(void)
{
    SmewLoan *loan = g_new(SmewLoan, 1);
    *loan = (SmewLoan){.fds = g_array_new(FALSE, FALSE, sizeof(int)),
                       .named = g_string_new(NULL),
                       .slots = g_hash_table_new_full(g_bytes_hash, g_bytes_equal,
                                                      (GDestroyNotify)g_bytes_unref, NULL)};
    return loan;
}

void smew_loan_free(SmewLoan *loan)
{
    if (loan == NULL)
        return;
    g_array_unref(loan->fds);
    g_string_free(loan->named, TRUE);
    g_hash_table_unref(loan->slots);
    g_free(loan);
}

gint64 smew_loan_find(const SmewLoan *loan, const struct stat *status)
{
    g_autoptr(GBytes) key = key_of(status);
    return (gint64)GPOINTER_TO_UINT(g_hash_table_lookup(loan->slots, key)) - 1;
}

gint64 smew_loan_add(SmewLoan *loan, int fd, const struct stat *status)
{
    if (smew_loan_find(loan, status) < 0)
        g_hash_table_insert(loan->slots, key_of(status),
                            GUINT_TO_POINTER(g_array_append_val(loan->fds, fd)->len));
    return smew_loan_find(loan, status);
}

gint64 smew_loan_name(SmewLoan *loan, const char *path, const struct stat *status)
{
    g_string_append_printf(loan->named, "%lu %lu %s\n", status->st_dev, status->st_ino, path);
    return loan->named_count++;
}

static void add_stamp(GChecksum *sum, const struct stat *status)
{
    SmewStamp stamp = smew_stamp_of(status);
    g_checksum_update(sum, (const guchar *)&stamp, sizeof stamp);
}

char *smew_loan_stamp_now(const GArray *fds, const char *named)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    struct stat status;
    for (guint i = 0; i < fds->len; i++)
        if (fstat(g_array_index(fds, int, i), &status) == 0)
            add_stamp(sum, &status);
    g_auto(GStrv) lines = g_strsplit(named, "\n", -1);
    for (char **line = lines; *line != NULL && **line != '\0'; line++)
        if (lstat(strchr(*line, '/'), &status) == 0)
            add_stamp(sum, &status);
    return g_strdup(g_checksum_get_string(sum));
}
