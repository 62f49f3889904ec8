/* steps.c: the named queries of a project, stored as {name, sql, made_at} under the name in lower
 * case. */
#include "host/catalog/project.h"
#include "host/catalog/set.h"

#define KIND "step"

enum { MAX_NAME_BYTES = 200 };

json_object *smew_catalog_steps(SmewCatalog *catalog, GError **error)
{
    g_autoptr(json_object) stored = smew_state_list(catalog->state, KIND, NULL, error);
    if (stored == NULL && error != NULL)
        return NULL;
    json_object *steps = json_object_new_array();
    g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&catalog->lock);
    SMEW_JSON_EACH (row, stored) {
        json_object *step = smew_json_get(row, "body");
        if (smew_json_text(step, "name") != NULL && smew_json_text(step, "sql") != NULL &&
            !json_object_object_get_ex(catalog->steps, smew_json_text(row, "id"), NULL))
            smew_json_push(steps, json_object_get(step));
    }
    json_object_object_foreach (catalog->steps, id, step) {
        (void)id;
        if (step != NULL)
            smew_json_push(steps, smew_json_copy(step));
    }
    return steps;
}

/* With NULL for `step`, removes it. */
static gboolean store(SmewCatalog *catalog, const char *name, json_object *step, SmewSpan span,
                      GError **error)
{
    g_autofree char *id = g_ascii_strdown(name, -1);
    if (span == SMEW_FOR_GOOD && !(step ? smew_state_put(catalog->state, KIND, id, step, error)
                                        : smew_state_remove(catalog->state, KIND, id, error)))
        return FALSE;
    g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&catalog->lock);
    json_object_object_del(catalog->steps, id);
    if (span == SMEW_FOR_THIS_RUN)
        smew_json_set(catalog->steps, id, step ? smew_json_copy(step) : NULL);
    return TRUE;
}

gboolean smew_catalog_keep_step(SmewCatalog *catalog, SmewTables *tables, const char *name,
                                const char *sql, SmewSpan span, GError **error)
{
    if (*name == '\0' || strlen(name) > MAX_NAME_BYTES)
        return smew_fail(error, SMEW_ERROR_QUERY_REFUSED, "A step's name has 1 to %d bytes.",
                         MAX_NAME_BYTES);
    const SmewTable *holder = smew_tables_find(tables, name, NULL);
    /* A workbook's own name is no table's, and yet it is taken. */
    if (holder ? holder->origin != SMEW_ORIGIN_STEP : smew_shelf_is_taken(&tables->shelf, name))
        return smew_fail(error, SMEW_ERROR_QUERY_REFUSED,
                         "%s is the name of a %s, which no step can replace. Choose another name.",
                         name,
                         holder && holder->origin == SMEW_ORIGIN_VIEW ? "saved view" : "source");
    g_autoptr(json_object) step = json_object_new_object();
    smew_json_set_text(step, "name", name);
    smew_json_set_text(step, "sql", sql);
    smew_json_set_int(step, "made_at", g_get_real_time());
    return store(catalog, name, step, span, error);
}

gboolean smew_catalog_forget_step(SmewCatalog *catalog, const char *name, SmewSpan span,
                                  GError **error)
{
    g_autoptr(json_object) steps =
        smew_catalog_steps(catalog, span == SMEW_FOR_GOOD ? error : NULL);
    SMEW_JSON_EACH (step, steps)
        if (g_ascii_strcasecmp(smew_json_text(step, "name"), name) == 0)
            return store(catalog, name, NULL, span, error);
    return steps && smew_fail(error, SMEW_ERROR_SOURCE_UNKNOWN, "There is no step \"%s\".", name);
}
