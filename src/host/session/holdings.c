#include "host/session/holdings.h"

#include "os/files.h"
#include "os/zone.h"

/* Past COPIED_AT_ONCE, a copy takes longer than a new worker does. */
enum { COPIED_AT_ONCE = 32 << 20, SHARE_OF_MEMORY = 8, MAX_TABLES = 128 };

typedef struct {
    char *database, *schema, *name;
    char *path, *part; /* NULL for a view or step */
    char *lineage, *version;
    json_object *facts;
    gboolean from_snapshot;
    gint64 lent_at;
} Held;

typedef struct {
    GHashTable *tables; /* of Held, by their SQL names in lower case */
    SmewLoan *loan;
    guint granted, sent; /* how many of the loan's descriptors it began with, and has now */
    gint64 copied_bytes;
} Holdings;

static void free_held(gpointer data)
{
    Held *held = data;
    char *texts[] = {held->database, held->schema,  held->name,   held->path,
                     held->part,     held->lineage, held->version};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    json_object_put(held->facts);
    g_free(held);
}

static void free_holdings(gpointer data)
{
    Holdings *holdings = data;
    g_hash_table_unref(holdings->tables);
    smew_loan_free(holdings->loan);
    g_free(holdings);
}

static char *signature_of(const SmewSettings *settings)
{
    g_autofree char *zone = smew_zone_describe(settings->timezone);
    return g_strdup_printf("tables %ld %ld %s", settings->memory_mb, settings->threads, zone);
}

static const Held *find_held(const Holdings *holdings, const SmewMounted *one)
{
    g_autofree char *key = g_ascii_strdown(one->target, -1);
    return g_hash_table_lookup(holdings->tables, key);
}

/* Text that is parsed again at each query gives way to its snapshot. */
static gboolean serves(const Held *held, const SmewMounted *one)
{
    return held != NULL && g_str_equal(held->version, one->version) &&
           !(one->snapshot >= 0 && smew_json_bool(held->facts, "in_place"));
}

typedef struct {
    gint64 files, bytes;
} Copies;

/* FALSE if the table cannot be read from copies. A database needs its locks. */
static gboolean count_copies(const Holdings *holdings, const SmewMounted *one, Copies *copies)
{
    struct stat status;
    if (one->snapshot >= 0 && fstat(one->snapshot, &status) == 0) {
        *copies = (Copies){copies->files + 1, copies->bytes + status.st_size};
        return TRUE;
    }
    for (guint i = 0; one->opened != NULL && i < one->opened->files->len; i++) {
        const SmewOpenFile *first = one->opened->files->pdata[i];
        for (const SmewOpenFile *file = first; file != NULL; file = file->log) {
            if (file->fd >= 0 && smew_loan_find(holdings->loan, &file->status) >= 0)
                continue;
            if (file->fd < 0 || first->is_database)
                return FALSE;
            *copies = (Copies){copies->files + 1, copies->bytes + file->status.st_size};
        }
    }
    return one->earlier < 0;
}

static gint64 cost_of(SmewWorker *worker, gpointer data)
{
    const SmewSession *session = data;
    const Holdings *holdings = smew_worker_holdings(worker);
    guint shared = 0, size = g_hash_table_size(holdings->tables);
    gboolean fits = TRUE;
    Copies copies = {0};
    gint64 refusal = SMEW_WORKER_UNFIT;
    SMEW_EACH_MOUNTED (one, session) {
        const Held *held = find_held(holdings, one);
        gboolean is_same = held && g_str_equal(held->version, one->version);
        if (held && held->path && !is_same && g_str_equal(held->lineage, one->lineage))
            return SMEW_WORKER_STALE;
        shared += is_same;
        if (is_same && !serves(held, one))
            refusal = SMEW_WORKER_STALE;
        fits &= serves(held, one) ||
                ((is_same || !held || !held->path) && count_copies(holdings, one, &copies));
    }
    guint missing = session->mounted->len - shared;
    gint64 room = (session->access.settings->memory_mb << 20) / SHARE_OF_MEMORY;
    if (!fits || (shared == 0 && size + missing > 0) ||
        (missing > 0 && size + missing > MAX_TABLES) ||
        holdings->sent - holdings->granted + copies.files > SMEW_SPARE_DESCRIPTORS ||
        copies.bytes > MIN(COPIED_AT_ONCE, room - holdings->copied_bytes))
        return refusal;
    return (gint64)missing * MAX_TABLES + (size - shared);
}

/* Whether the call's SQL could name every table in the worker. One may have been excluded since. */
static gboolean may_name_all(const SmewSession *session, const Holdings *holdings)
{
    g_autoptr(GHashTable) wanted = g_hash_table_new(NULL, NULL);
    SMEW_EACH_MOUNTED (one, session)
        g_hash_table_add(wanted, (gpointer)find_held(holdings, one));
    GHashTableIter each;
    g_hash_table_iter_init(&each, holdings->tables);
    for (Held *held; g_hash_table_iter_next(&each, NULL, (gpointer *)&held);) {
        if (g_hash_table_contains(wanted, held))
            continue;
        const SmewTable *table =
            smew_tables_peek(session->tables, held->database, held->schema, held->name);
        if (table == NULL || g_strcmp0(table->view_sql ? NULL : table->path, held->path) != 0 ||
            g_strcmp0(table->part, held->part) != 0)
            return FALSE;
    }
    return TRUE;
}

static gboolean ask_to_take(const SmewSession *session, const GArray *fds, GError **error)
{
    const SmewRequest request = {.job = smew_job_lend(NULL, NULL),
                                 .deadline = smew_engine_deadline(session->access.settings),
                                 .task = session->access.task,
                                 .fds = fds};
    return smew_worker_ask(session->worker, &request, error);
}

gboolean smew_holdings_adopt(SmewSession *session)
{
    g_autofree char *signature = signature_of(session->access.settings);
    while (
        (session->worker = smew_engine_take(session->access.engine, signature, cost_of, session))) {
        const Holdings *holdings = smew_worker_holdings(session->worker);
        /* It may have been dying already, and its end would then be blamed on the query. */
        if (!may_name_all(session, holdings) || !ask_to_take(session, NULL, NULL)) {
            g_clear_pointer(&session->worker, smew_worker_free);
            continue;
        }
        SMEW_EACH_MOUNTED (one, session) {
            const Held *held = find_held(holdings, one);
            one->lent_at = g_get_monotonic_time();
            if (!serves(held, one))
                continue;
            one->lent_at = held->lent_at;
            one->facts = smew_json_copy(held->facts);
            one->from_snapshot = held->from_snapshot;
        }
        return TRUE;
    }
    return FALSE;
}

gboolean smew_holdings_start(SmewSession *session, SmewLoan *loan, GError **error)
{
    gint64 threads = session->options.one_thread ? 1 : session->access.settings->threads;
    session->worker = smew_access_lend(&session->access, loan, threads, error);
    if (session->worker == NULL)
        return smew_loan_free(loan), FALSE;
    Holdings *holdings = g_new(Holdings, 1);
    *holdings = (Holdings){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_held), loan,
                           loan->fds->len, loan->fds->len, 0};
    smew_worker_set_holdings(session->worker, holdings, free_holdings);
    return TRUE;
}

SmewLoan *smew_holdings_loan(const SmewSession *session)
{
    return ((Holdings *)smew_worker_holdings(session->worker))->loan;
}

gboolean smew_holdings_lend(SmewSession *session, GError **error)
{
    Holdings *holdings = smew_worker_holdings(session->worker);
    for (; holdings->sent < holdings->loan->fds->len; holdings->sent++) {
        int fd = g_array_index(holdings->loan->fds, int, holdings->sent);
        struct stat status;
        g_auto(SmewFd) copy =
            fstat(fd, &status) == 0 ? smew_fd_sealed_copy(fd, status.st_size) : -1;
        if (copy < 0)
            return smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE, "A file could not be copied.");
        g_autoptr(GArray) fds = g_array_new(FALSE, FALSE, sizeof(int));
        if (!ask_to_take(session, g_array_append_val(fds, copy), error))
            return FALSE;
        holdings->copied_bytes += status.st_size;
    }
    return TRUE;
}

void smew_holdings_keep(SmewSession *session)
{
    Holdings *holdings = smew_worker_holdings(session->worker);
    SMEW_EACH_MOUNTED (one, session) {
        if (!one->is_new)
            continue;
        const SmewTable *table = one->table;
        Held *held = g_new(Held, 1);
        *held = (Held){g_strdup(table->database), g_strdup(table->schema),
                       g_strdup(table->name),     g_strdup(table->view_sql ? NULL : table->path),
                       g_strdup(table->part),     g_strdup(one->lineage),
                       g_strdup(one->version),    smew_json_copy(one->facts),
                       one->from_snapshot,        one->lent_at};
        g_hash_table_replace(holdings->tables, g_ascii_strdown(one->target, -1), held);
    }
    g_autofree char *signature = signature_of(session->access.settings);
    smew_engine_keep(session->access.engine, signature, g_steal_pointer(&session->worker));
}
