#include "host/schema/keys.h"

#include "base/naming.h"
#include "base/notes.h"
#include "host/schema/infer.h"

static const char ini_prefix[] = "references.";

static void add(SmewSurvey *survey, const SmewReference *reference)
{
    g_ptr_array_add(survey->references, g_memdup2(reference, sizeof *reference));
}

static gboolean aim_at(SmewReference *reference, const SmewSurvey *target, const char *column)
{
    reference->to_table = target->table->name;
    reference->to_column = smew_json_text(smew_survey_column(target, column), "name");
    return reference->to_column != NULL;
}

/* `target` is table.column, and either may hold a dot. */
static gboolean aim_at_text(SmewReference *reference, GPtrArray *surveys, const char *target)
{
    for (guint i = 0; i < surveys->len; i++) {
        const SmewSurvey *other = surveys->pdata[i];
        size_t length = strlen(other->table->name);
        if (g_ascii_strncasecmp(target, other->table->name, length) == 0 && target[length] == '.' &&
            aim_at(reference, other, target + length + 1))
            return TRUE;
    }
    return FALSE;
}

static void add_from_ini(SmewSurvey *survey, GPtrArray *surveys, GHashTable *settled,
                         json_object *notes)
{
    if (survey->table->ini == NULL)
        return;
    json_object_object_foreach (survey->table->ini, key, value) {
        if (!g_str_has_prefix(key, ini_prefix))
            continue;
        const char *target = json_object_get_string(value);
        json_object *column = smew_survey_column(survey, key + strlen(ini_prefix));
        SmewReference reference = {.column = smew_json_text(column, "name")};
        g_hash_table_add(settled, column);
        if (column && g_ascii_strcasecmp(target, "none") == 0)
            continue;
        if (column && aim_at_text(&reference, surveys, target))
            add(survey, &reference);
        else
            smew_notes_add(notes, "reference_unknown",
                           "_smew/tables.ini has %s = %s under [%s], but %s. Write "
                           "references.COLUMN = table.column, or none.",
                           key, target, survey->table->name,
                           column ? "no listed table has that column"
                                  : "that table has no such column");
    }
}

static void add_declared(SmewSurvey *survey, GPtrArray *surveys, GHashTable *settled)
{
    g_autoptr(GPtrArray) declared = g_ptr_array_new();
    SMEW_JSON_EACH (foreign, smew_json_get(survey->facts, "references")) {
        json_object *column = smew_survey_column(survey, smew_json_text(foreign, "column"));
        const char *part = smew_json_text(foreign, "part");
        if (!column || !part || g_hash_table_contains(settled, column))
            continue;
        g_ptr_array_add(declared, column);
        for (guint i = 0; i < surveys->len; i++) {
            const SmewSurvey *other = surveys->pdata[i];
            SmewReference reference = {.column = smew_json_text(column, "name")};
            /* The only table of a file may have no part name. */
            if (g_strcmp0(other->table->path, survey->table->path) == 0 &&
                (!other->table->part || g_ascii_strcasecmp(other->table->part, part) == 0) &&
                aim_at(&reference, other, smew_json_text(foreign, "to_column")))
                add(survey, &reference);
        }
    }
    for (guint i = 0; i < declared->len; i++)
        g_hash_table_add(settled, declared->pdata[i]);
}

void smew_keys_find(GPtrArray *surveys, json_object *notes)
{
    g_autoptr(SmewInference) inference = smew_inference_new(surveys);
    g_autoptr(GHashTable) settled = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < surveys->len; i++) {
        SmewSurvey *survey = surveys->pdata[i];
        if (survey->facts == NULL)
            continue;
        add_from_ini(survey, surveys, settled, notes);
        add_declared(survey, surveys, settled);
        SMEW_JSON_EACH (column, smew_survey_columns(survey)) {
            SmewReference reference = {.column = smew_json_text(column, "name")};
            if (!g_hash_table_contains(settled, column) &&
                smew_inference_target(inference, column, &reference))
                add(survey, &reference);
        }
    }
}

GPtrArray *smew_keys_primary(const SmewSurvey *survey)
{
    GPtrArray *key = g_ptr_array_new();
    SMEW_JSON_EACH (declared, smew_json_get(survey->facts, "primary_key")) {
        json_object *column = smew_survey_column(survey, json_object_get_string(declared));
        if (column != NULL)
            g_ptr_array_add(key, (gpointer)smew_json_text(column, "name"));
    }
    SMEW_JSON_EACH (column, smew_survey_columns(survey)) {
        const char *name = smew_json_text(column, "name");
        if (key->len > 0 || survey->table->view_sql)
            break;
        if (name == NULL || !smew_json_bool(column, "unique"))
            continue;
        g_auto(GStrv) words = smew_naming_words(name);
        g_auto(GStrv) table = smew_naming_words(survey->table->name);
        if (smew_naming_is_key((const char *const *)words) &&
            (column_index == 0 || words[1] == NULL ||
             smew_naming_points_at((const char *const *)words, (const char *const *)table)))
            g_ptr_array_add(key, (gpointer)name);
    }
    return key;
}
