#include "host/session/answers.h"

#include "host/cache/cache.h"
#include "host/cache/memo.h"
#include "host/session/mounted.h"
#include "os/zone.h"

/* Under this, the engine's start is most of the wait, and the cache would fill with small change.
 */
enum { WORTH_IT_BYTES = 8 << 20 };
enum { SLOW_US = 25000 };

static char *key_of(const SmewSettings *settings, const char *question)
{
    g_autofree char *zone = smew_zone_describe(settings->timezone);
    return g_strdup_printf("answer %s %s %d\n%s", smew_opened_program(), zone, settings->checks,
                           question);
}

/* What the catalog says of a table reaches the notes, whatever the version of its files. */
static void describe(GString *state, const SmewTable *table, const char *version)
{
    g_string_append_printf(state, "%s %s %s %s\n", table->name, version,
                           smew_json_print(table->notes),
                           table->ini ? smew_json_print(table->ini) : "");
}

static char *digest_of(GString *state, SmewTables *tables)
{
    return smew_cache_digest(
        g_string_append(state, smew_json_print(smew_tables_notes(tables)))->str);
}

json_object *smew_answers_recall(SmewTables *tables, const char *question)
{
    const SmewSettings *settings = smew_tables_access(tables)->settings;
    g_autofree char *key = settings->cache_mb > 0 ? key_of(settings, question) : NULL;
    g_autoptr(json_object) memo = key ? smew_memo_get(settings, key) : NULL;
    if (memo == NULL)
        return NULL;
    g_autoptr(GString) state = g_string_new(NULL);
    SMEW_JSON_EACH (named, smew_json_get(memo, "tables")) {
        const char *name = smew_json_text(named, "name");
        const SmewTable *table =
            smew_tables_peek(tables, smew_json_text(named, "database"),
                             smew_json_text(named, "schema"), name ? name : "");
        g_autofree char *version = table ? smew_table_version(tables, table) : NULL;
        if (version == NULL)
            return NULL;
        describe(state, table, version);
    }
    g_autofree char *digest = digest_of(state, tables);
    return smew_json_is(memo, "state", digest) ? json_object_get(smew_json_get(memo, "answer"))
                                               : NULL;
}

gboolean smew_answers_is_worth_keeping(const SmewSession *session, json_object *reply,
                                       gint64 took_us)
{
    /* Asking again must still finish what is left: the checks, or a snapshot. */
    SMEW_JSON_EACH (note, smew_json_get(reply, "notes"))
        if (smew_json_is(note, "code", "checks_incomplete"))
            return FALSE;
    gint64 bytes = 0;
    gboolean is_slow = took_us >= SLOW_US;
    SMEW_EACH_MOUNTED (one, session) {
        if (one->opened == NULL || smew_json_bool(one->facts, "in_place"))
            return FALSE;
        bytes += one->opened->bytes;
        is_slow |= one->is_new;
    }
    return is_slow && session->access.settings->cache_mb > 0 && session->version != NULL &&
           !session->options.single_use && bytes >= WORTH_IT_BYTES &&
           smew_json_size(reply) <= SMEW_ANSWER_BYTES;
}

void smew_answers_keep(const SmewSession *session, const char *question, json_object *answer)
{
    const SmewSettings *settings = session->access.settings;
    g_autoptr(json_object) memo = json_object_new_object();
    json_object *names = smew_json_set(memo, "tables", json_object_new_array());
    g_autoptr(GString) state = g_string_new(NULL);
    SMEW_EACH_MOUNTED (one, session) {
        json_object *named = smew_json_push(names, json_object_new_object());
        smew_json_set_text(named, "database", one->table->database);
        smew_json_set_text(named, "schema", one->table->schema);
        smew_json_set_text(named, "name", one->table->name);
        describe(state, one->table, one->version);
    }
    g_autofree char *key = key_of(settings, question), *digest = digest_of(state, session->tables);
    smew_json_set_text(memo, "state", digest);
    smew_json_set(memo, "answer", json_object_get(answer));
    smew_memo_put(settings, key, memo);
}
