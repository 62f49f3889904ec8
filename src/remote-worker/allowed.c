#include "remote-worker/allowed.h"

#include "base/text.h"

enum { OFFERED_FUNCTIONS = 3 };

/* No engine has a function of one of these names, so a bracket after it calls nothing. */
static const char keywords[] =
    " all and any array as asymmetric between by case cast cube distinct else escape except exists "
    "filter first from group grouping having in intersect is join lateral like limit materialized "
    "next not offset on or over range rollup row rows select sets some symmetric then to union "
    "using values when where zone bernoulli system ";

/* With the gate's names for them. */
static const char types[] = " bigint bool boolean char character date dec decimal double float int "
                            "integer interval json list numeric real smallint struct time "
                            "timestamp uuid varchar varying ";

/* In every engine, their result depends on their arguments alone, or on the clock or chance. */
static const char functions[] =
    " abs acos array_agg asin atan atan2 avg bool_and bool_or cardinality cbrt ceil ceiling chr "
    "coalesce concat concat_ws corr cos cosh count covar_pop covar_samp cume_dist current_time "
    "current_timestamp date_trunc degrees dense_rank every exp extract first_value floor format "
    "greatest json_array_length lag last_value lead least length ln localtime localtimestamp log "
    "log10 lower lpad ltrim max md5 min mod normalize now nth_value ntile nullif percent_rank pi "
    "position pow power radians random rank regexp_count regexp_like regexp_replace regr_intercept "
    "regr_slope repeat replace reverse round row_number rpad rtrim sha256 sha512 sign sin sinh "
    "split_part sqrt starts_with stddev stddev_pop stddev_samp strpos substr substring sum tan "
    "tanh to_char to_date to_hex to_timestamp translate trim trim_array unnest upper var_pop "
    "var_samp variance width_bucket ";

gboolean smew_allowed_has(const SmewClient *client, const char *name)
{
    g_autofree char *spaced = g_strconcat(" ", name, " ", NULL);
    return strchr(name, ' ') == NULL &&
           (strstr(keywords, spaced) || strstr(types, spaced) || strstr(functions, spaced) ||
            strstr(client->functions, spaced));
}

gboolean smew_allowed_check(const SmewClient *client, json_object *calls, GError **error)
{
    SMEW_JSON_EACH (call, calls) {
        const char *name = json_object_get_string(call);
        if (smew_allowed_has(client, name))
            continue;
        g_autofree char *all = g_strconcat(functions + 1, client->functions + 1, NULL);
        g_auto(GStrv) words = g_strsplit(g_strchomp(all), " ", -1);
        const GPtrArray names = {(gpointer *)words, g_strv_length(words)};
        g_autoptr(GPtrArray) nearest = smew_text_nearest(name, &names, OFFERED_FUNCTIONS);
        g_autofree char *list = smew_text_list(nearest, OFFERED_FUNCTIONS);
        return smew_fail(error, SMEW_ERROR_QUERY_REFUSED,
                         "This query runs on %s, so it takes that dialect, and %s is not among "
                         "the functions and types that are allowed there. The nearest are: %s.",
                         client->title, name, list);
    }
    return TRUE;
}
