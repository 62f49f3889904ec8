#include "host/query/repeat.h"

#include "host/session/answers.h"

typedef struct {
    SmewSinkFunc sink;
    GString *sent; /* it stops growing once it is too long to keep */
} Tee;

static gboolean send_and_copy(const void *bytes, size_t length, gpointer data, GError **error)
{
    Tee *tee = data;
    if (tee->sent->len <= SMEW_ANSWER_BYTES)
        g_string_append_len(tee->sent, bytes, (gssize)length);
    return tee->sink(bytes, length, NULL, error);
}

/* Whether its answer follows from its text and its tables alone. Text that smew rewrote, for a
 * parameter or for information_schema, does not. */
static gboolean is_steady(const SmewQuery *query, const char *asked)
{
    return g_str_has_prefix(asked, query->sql) && !query->itself->reads_clock &&
           !query->itself->is_random;
}

static void begin(const SmewAsking *asking)
{
    if (asking->begin != NULL)
        asking->begin(asking->index);
}

static json_object *ask_anew(SmewQuery *query, const char *sql, const char *question,
                             const SmewAsking *asking, gint64 began, GError **error)
{
    g_autoptr(GString) sent = g_string_new(NULL);
    begin(asking);
    json_object *reply = asking->format
                             ? smew_query_stream(query, asking->format, FALSE, send_and_copy,
                                                 &(Tee){asking->sink, sent}, error)
                             : smew_query_answer(query, &asking->limits, error);
    if (reply == NULL || query->session == NULL || sent->len > SMEW_ANSWER_BYTES ||
        !smew_answers_is_worth_keeping(query->session, reply, g_get_monotonic_time() - began) ||
        !is_steady(query, sql))
        return reply;
    g_autoptr(json_object) answer = json_object_new_object();
    smew_json_set(answer, "reply", json_object_get(reply));
    smew_json_set(answer, "sent", json_object_new_string_len(sent->str, (int)sent->len));
    smew_answers_keep(query->session, question, answer);
    return reply;
}

json_object *smew_query_or_repeat(SmewCall *call, SmewTables *tables, const char *sql,
                                  const SmewAsking *asking, GError **error)
{
    const SmewLimits *limits = &asking->limits;
    g_autofree char *question =
        g_strdup_printf("%s %ld %ld %d\n%s", asking->format ? asking->format : "", limits->rows,
                        limits->bytes, limits->counted, sql);
    g_autoptr(json_object) answer = smew_answers_recall(tables, question);
    if (answer == NULL) {
        gint64 began = g_get_monotonic_time();
        g_autoptr(SmewQuery) query =
            smew_query_open(call, tables, sql, SMEW_POLICY_READ, &asking->options, error);
        return query ? ask_anew(query, sql, question, asking, began, error) : NULL;
    }
    json_object *sent = smew_json_get(answer, "sent");
    begin(asking);
    if (asking->format != NULL &&
        !asking->sink(json_object_get_string(sent), json_object_get_string_len(sent), NULL, error))
        return NULL;
    return json_object_get(smew_json_get(answer, "reply"));
}
