#include "host/catalog/servers/servers.h"

#include "base/notes.h"
#include "host/catalog/set.h"
#include "os/files.h"

/* A table of the server's listing, on its way to the shelf. */
typedef struct {
    json_object *entry;
    char *part, *name;
    json_object *ini;
    gboolean is_excluded;
} Candidate;

static void clear_candidate(gpointer data)
{
    Candidate *candidate = data;
    g_free(candidate->part);
    g_free(candidate->name);
}

static int by_address(gconstpointer a, gconstpointer b)
{
    return strcmp((*(SmewConnection *const *)a)->address->shown,
                  (*(SmewConnection *const *)b)->address->shown);
}

static void add_each(GPtrArray *connections, const char *const *texts)
{
    for (; texts != NULL && *texts != NULL; texts++) {
        g_autoptr(SmewAddress) address = smew_address_parse(*texts, NULL);
        for (guint i = 0; address != NULL && i < connections->len; i++)
            if (g_str_equal(((SmewConnection *)connections->pdata[i])->address->shown,
                            address->shown))
                g_clear_pointer(&address, smew_address_free);
        if (address != NULL)
            g_ptr_array_add(connections, smew_connection_new(g_steal_pointer(&address)));
    }
}

/* The first of `wanted`, wanted_2 and so on that neither `taken` nor a local table has. Owned. */
static char *free_name(SmewTables *tables, GHashTable *taken, const char *wanted)
{
    char *name = g_strdup(wanted);
    for (guint number = 2;
         g_hash_table_contains(taken, name) ||
         (tables && (smew_tables_get(tables, name) || smew_shelf_is_taken(&tables->shelf, name)));
         number++) {
        g_free(name);
        name = g_strdup_printf("%s_%u", wanted, number);
    }
    g_hash_table_add(taken, name);
    return name;
}

/* A name depends neither on the order of the addresses nor on which servers are up. */
void smew_servers_add(SmewTables *tables, const char *const *addresses, const char *const *ruling)
{
    GPtrArray *connections = tables->connections;
    add_each(connections, addresses);
    add_each(connections, (const char *const *)tables->shelf.access.settings->connections);
    g_ptr_array_sort(connections, by_address);
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < connections->len; i++) {
        SmewConnection *connection = connections->pdata[i];
        g_autofree char *wanted = smew_names_from(connection->address->login.database);
        connection->name = free_name(NULL, taken, wanted);
    }
    tables->ruling = ruling;
}

const GPtrArray *smew_tables_connections(const SmewTables *tables)
{
    return tables->connections;
}

/* No call can disconnect these folders, and so none can lift an exclusion. */
static SmewKnowledge *read_rules(const SmewTables *tables)
{
    const SmewAccess *access = &tables->shelf.access;
    SmewKnowledge *knowledge = smew_knowledge_new(access->fence);
    g_autofree char *own = g_path_get_dirname(access->settings->config_file);
    const char *const *const lists[] = {(const char *[]){own, NULL}, tables->ruling,
                                        (const char *const *)access->settings->data_dirs};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        for (const char *const *path = lists[i]; path != NULL && *path != NULL; path++) {
            g_autofree char *real = smew_files_resolve(*path);
            smew_knowledge_visit(knowledge, real);
        }
    }
    return knowledge;
}

/* An exclusion covers whatever its heading could mean: any run of database, schema and table. */
static void apply_rules(Candidate *candidate, const SmewConnection *connection,
                        const SmewKnowledge *knowledge)
{
    const char *schema = smew_json_text(candidate->entry, "schema");
    const char *name = smew_json_text(candidate->entry, "name");
    const char *database = connection->address->login.database;
    const char *const headings[][3] = {
        {candidate->name}, {database, schema, name}, {database, name}, {schema, name},    {name},
        {schema},          {database, schema},       {database},       {connection->name}};
    for (size_t i = 0; i < G_N_ELEMENTS(headings); i++) {
        g_autofree char *joined =
            g_strjoin("_", headings[i][0], headings[i][1], headings[i][2], NULL);
        g_autofree char *heading = smew_names_from(joined);
        json_object *section = smew_knowledge_under(knowledge, heading);
        candidate->is_excluded |= smew_sections_exclude(section);
        if (candidate->ini == NULL && strstr(joined, name) != NULL)
            candidate->ini = section;
    }
}

/* A view would show the rows of what it reads, and a partitioned table those of its parts. */
static void exclude_sharers(GArray *candidates)
{
    g_autoptr(GHashTable) hidden = g_hash_table_new(NULL, NULL);
    for (gboolean has_grown = TRUE; has_grown;) {
        has_grown = FALSE;
        for (guint i = 0; i < candidates->len; i++) {
            Candidate *candidate = &g_array_index(candidates, Candidate, i);
            SMEW_JSON_EACH (id, smew_json_get(candidate->entry, "shares"))
                candidate->is_excluded |=
                    g_hash_table_contains(hidden, GSIZE_TO_POINTER(json_object_get_int64(id)));
            if (candidate->is_excluded)
                has_grown |= g_hash_table_add(
                    hidden, GSIZE_TO_POINTER(smew_json_int(candidate->entry, "id", 0)));
        }
    }
}

static void shelve(SmewShelf *shelf, SmewConnection *connection, Candidate *candidate)
{
    SmewTable *table = smew_table_new(candidate->name, connection->address->engine->kind);
    table->origin = SMEW_ORIGIN_CONNECTION;
    table->connection = connection;
    table->entry = json_object_get(candidate->entry);
    table->path = g_strdup(connection->address->shown);
    table->part = g_steal_pointer(&candidate->part);
    table->ini = json_object_get(candidate->ini);
    table->listed = smew_json_bool(candidate->entry, "is_listed");
    smew_shelf_put(shelf, table);
}

static gboolean shelve_all(SmewTables *tables, SmewConnection *connection,
                           const SmewKnowledge *knowledge, GError **error)
{
    g_auto(SmewListing) listing = {0};
    const SmewAccess *access = &tables->shelf.access;
    const SmewRequest request = {smew_job_list_tables(NULL, &listing),
                                 smew_engine_deadline(access->settings),
                                 .activity = "Listing the server's tables"};
    if (!smew_knowledge_admit(knowledge, NULL, error) ||
        !smew_connection_ask(connection, access, &request, error))
        return FALSE;
    if (smew_json_length(listing.tables) == 0)
        smew_notes_add(tables->notes, "source_unavailable", "%s shows this account no table.",
                       connection->address->shown);
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    g_array_set_clear_func(candidates, clear_candidate);
    SMEW_JSON_EACH (entry, listing.tables) {
        const char *name = smew_json_text(entry, "name");
        Candidate candidate = {
            entry, .part = smew_json_bool(entry, "is_main")
                               ? g_strdup(name)
                               : g_strjoin(".", smew_json_text(entry, "schema"), name, NULL)};
        g_autofree char *own = smew_names_from(candidate.part);
        g_autofree char *wanted = g_strjoin("_", connection->name, own, NULL);
        candidate.name = free_name(tables, taken, wanted);
        apply_rules(&candidate, connection, knowledge);
        g_array_append_val(candidates, candidate);
    }
    exclude_sharers(candidates);
    for (guint i = 0; i < candidates->len; i++) {
        Candidate *candidate = &g_array_index(candidates, Candidate, i);
        if (!candidate->is_excluded && smew_json_bool(candidate->entry, "may_read"))
            shelve(&tables->shelf, connection, candidate);
    }
    return TRUE;
}

void smew_servers_shelve(SmewTables *tables)
{
    if (tables->has_servers || tables->connections->len == 0)
        return;
    tables->has_servers = TRUE;
    smew_tables_plan(tables);
    SmewKnowledge *knowledge = read_rules(tables);
    for (guint i = 0; i < tables->connections->len; i++) {
        SmewConnection *connection = tables->connections->pdata[i];
        if (!shelve_all(tables, connection, knowledge, &connection->failure))
            smew_notes_add(tables->notes, "source_unavailable", "A connection is not available. %s",
                           connection->failure->message);
    }
    smew_knowledge_free(knowledge);
}

const GError *smew_servers_failure(const SmewTables *tables)
{
    for (guint i = 0; i < tables->connections->len; i++)
        if (((SmewConnection *)tables->connections->pdata[i])->failure != NULL)
            return ((SmewConnection *)tables->connections->pdata[i])->failure;
    return NULL;
}

/* The connections' tables under their full names, one after another; NULL after the last. */
static SmewTable *next_table(const SmewTables *tables, guint *index)
{
    while (*index < tables->shelf.tables->len) {
        SmewTable *table = tables->shelf.tables->pdata[(*index)++];
        if (table->entry != NULL && table->database == NULL &&
            g_str_equal(table->name, table->title))
            return table;
    }
    return NULL;
}

/* While a server is down, a short name might have been one of its own. */
void smew_servers_add_meant(SmewTables *tables, const char *name, GPtrArray *meant)
{
    guint before = meant->len;
    for (int bare = 0; bare <= 1 && meant->len == before && !smew_servers_failure(tables); bare++) {
        guint index = 0;
        for (SmewTable *table; (table = next_table(tables, &index)) != NULL;) {
            g_autofree char *own =
                smew_names_from(bare ? smew_json_text(table->entry, "name") : table->part);
            if (g_str_equal(own, name))
                g_ptr_array_add(meant, table);
        }
    }
}

SmewTable *smew_servers_resolve(SmewTables *tables, const char *database, const char *schema,
                                const char *name)
{
    smew_servers_shelve(tables);
    SmewTable *found = NULL;
    guint index = 0, count = 0;
    for (SmewTable *table; (table = next_table(tables, &index)) != NULL;) {
        const char *own = table->connection->address->login.database;
        if (g_ascii_strcasecmp(smew_json_text(table->entry, "name"), name) == 0 &&
            g_ascii_strcasecmp(smew_json_text(table->entry, "schema"), schema) == 0 &&
            (*database == '\0' || g_ascii_strcasecmp(own, database) == 0)) {
            found = table;
            count++;
        }
    }
    if (count != 1 || smew_servers_failure(tables) != NULL)
        return NULL;
    SmewTable *alias = smew_table_copy(found);
    smew_table_rename(alias, name);
    alias->database = g_strdup(*database ? database : schema);
    alias->schema = *database ? g_strdup(schema) : NULL;
    alias->listed = FALSE;
    return smew_shelf_put(&tables->shelf, alias);
}
