#include "host/report/units.h"

#include "protocol/write.h"

/* Ends a circle of names, as in `sum(amount) AS amount`. */
#define BEING_FOUND "?"

typedef struct {
    json_object *stored;  /* {column in lower case: pattern, or "" for none} */
    json_object *derived; /* {name in lower case: [the columns that it is made of]} */
    json_object *found;   /* as `stored` */
} Units;

static char *pattern_of(json_object *traits)
{
    const char *sign = smew_json_text(traits, "currency");
    if (smew_json_bool(traits, "percent"))
        return g_strdup("0.0#%");
    if (sign == NULL || *sign == '\0')
        return g_strdup("");
    return g_strconcat(sign, g_ascii_isalpha(sign[strlen(sign) - 1]) ? " " : "", "#,##0.00##",
                       NULL);
}

/* A name that means two things gets no unit. */
static gboolean add_stored(json_object *stored, json_object *facts)
{
    gboolean any = FALSE;
    SMEW_JSON_EACH (column, smew_json_get(facts, "columns")) {
        const char *name = smew_json_text(column, "name");
        g_autofree char *key = g_ascii_strdown(name, -1);
        g_autofree char *pattern = pattern_of(smew_json_get(smew_json_get(facts, "traits"), name));
        gboolean agrees = !smew_json_get(stored, key) || smew_json_is(stored, key, pattern);
        smew_json_set_text(stored, key, agrees ? pattern : "");
        any |= *pattern != '\0';
    }
    return any;
}

static gboolean add_derived(json_object *derived, SmewSession *session, const char *sql)
{
    g_auto(SmewOrigins) origins = {0};
    if (!smew_session_ask(
            session, &(SmewRequest){.job = smew_job_origins(&(SmewSql){sql}, &origins)}, NULL) ||
        !origins.is_known)
        return FALSE;
    json_object_object_foreach (origins.names, name, parts) {
        json_object *all = smew_json_get(derived, name);
        all = all ? all : smew_json_set(derived, name, json_object_new_array());
        SMEW_JSON_EACH (part, parts)
            smew_json_push(all, json_object_get(part));
    }
    return TRUE;
}

/* Borrowed; NULL while only a circle has been met. */
static const char *unit_of(Units *units, const char *name, int depth)
{
    enum { MAX_DEPTH = 50 };
    json_object *parts = smew_json_get(units->derived, name);
    const char *unit = smew_json_text(units->stored, name),
               *known = smew_json_text(units->found, name);
    if (known != NULL && !g_str_equal(known, BEING_FOUND))
        return known;
    if (known != NULL || parts == NULL || depth > MAX_DEPTH)
        return unit || known ? unit : "";
    smew_json_set_text(units->found, name, BEING_FOUND);
    for (size_t i = 0; i < smew_json_length(parts); i++) {
        const char *part = smew_json_text_at(parts, i);
        const char *other = part ? unit_of(units, part, depth + 1) : "";
        unit = other == NULL ? unit : unit == NULL || g_str_equal(unit, other) ? other : "";
    }
    smew_json_set_text(units->found, name, unit ? unit : "");
    return smew_json_text(units->found, name);
}

json_object *smew_units_of(SmewQuery *query, json_object *columns)
{
    g_autoptr(json_object) stored = json_object_new_object(), derived = json_object_new_object(),
                           found = json_object_new_object();
    const GPtrArray *tables = smew_session_tables(query->session);
    gboolean is_known = FALSE;
    for (guint i = 0; i < tables->len; i++)
        if (((SmewTable *)tables->pdata[i])->view_sql == NULL)
            is_known |= add_stored(stored, smew_session_facts(query->session, tables->pdata[i]));
    is_known = is_known && add_derived(derived, query->session, query->sql);
    for (guint i = 0; is_known && i < tables->len; i++) {
        const char *sql = ((SmewTable *)tables->pdata[i])->view_sql;
        is_known = sql == NULL || add_derived(derived, query->session, sql);
    }
    json_object *formats = json_object_new_object();
    SMEW_JSON_EACH (column, is_known ? columns : NULL) {
        const char *name = smew_json_text(column, "name");
        g_autoptr(GString) key = g_string_ascii_down(g_string_new(name));
        g_string_replace(key, "(\"", "(", 1); /* the engine names a column sum("Net fee") */
        g_string_replace(key, "\")", ")", 1);
        const char *unit = unit_of(&(Units){stored, derived, found}, key->str, 0);
        if (unit != NULL && *unit != '\0')
            smew_json_set_text(formats, name, unit);
    }
    return formats;
}
