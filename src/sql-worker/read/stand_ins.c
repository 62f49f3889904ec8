#include "sql-worker/read/stand_ins.h"

#include "base/json.h"

static json_object *tables; /* {table: {head, values: {column: query}}}, for the worker's life */

static json_object *member(json_object *object, const char *key)
{
    json_object *found = smew_json_get(object, key);
    return found ? found : smew_json_set(object, key, json_object_new_object());
}

static json_object *entry_of(const char *table)
{
    tables = tables ? tables : json_object_new_object();
    return member(tables, table);
}

void smew_stand_in_set_head(const char *table, const char *query)
{
    smew_json_set_text(entry_of(table), "head", query);
}

void smew_stand_in_set_values(const char *table, const char *column, const char *query)
{
    smew_json_set_text(member(entry_of(table), "values"), column, query);
}

const char *smew_stand_in_head(const char *table)
{
    return smew_json_text(smew_json_get(tables, table), "head");
}

const char *smew_stand_in_values(const char *table, const char *column)
{
    return smew_json_text(smew_json_get(smew_json_get(tables, table), "values"), column);
}
