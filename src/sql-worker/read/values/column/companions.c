/* What a value leaves out of its cell stays queryable in a column of its own, after the file's. */
#include "sql-worker/read/grid/table.h"

typedef struct {
    SmewGridTable *table;
    GHashTable *taken; /* the names */
    guint place;       /* of the next companion */
    SmewRemarks *remarks;
} Adder;

static const char *add_companion(Adder *adder, const SmewGridColumn *owner, SmewColumnPart part)
{
    g_autofree char *name =
        g_strconcat(owner->name, part == SMEW_PART_FLAG ? "_flag" : "_currency", NULL);
    SmewGridColumn *column = g_new(SmewGridColumn, 1);
    *column = (SmewGridColumn){
        .name = smew_names_take(adder->taken, name),
        .sources = g_memdup2(owner->sources, adder->table->sections->len * sizeof *owner->sources),
        .type = SMEW_TYPE_TEXT,
        .part = part,
        .owner = owner,
    };
    g_ptr_array_insert(adder->table->columns, (int)adder->place++, column);
    return column->name;
}

static void add_flags(Adder *adder, const SmewGridColumn *column)
{
    const SmewTally *tally = &column->tally;
    add_companion(adder, column, SMEW_PART_FLAG);
    if (tally->markers > 0)
        smew_remarks_add_detail(adder->remarks, "missing_figures",
                                "read markers as missing figures in %s. COLUMN_flag has them.",
                                column->name, tally->marker.text);
    if (column->tags == SMEW_TAGS_FLAGS)
        smew_remarks_add_detail(adder->remarks, "value_flags",
                                "read figures without their flags in %s. COLUMN_flag has them.",
                                column->name, tally->tag.text);
    if (column->tags == SMEW_TAGS_CREDITS)
        smew_remarks_add_detail(adder->remarks, "credit_guessed",
                                "read credits as negative in %s. COLUMN_flag marks them.",
                                column->name, tally->tag.text);
}

static json_object *traits_of(Adder *adder, const SmewGridColumn *column)
{
    const SmewTally *tally = &column->tally;
    json_object *traits = json_object_new_object();
    if ((tally->saw & SMEW_SAW_PERCENT || tally->spelled & SMEW_SPELLED_SHOWN_PERCENT) &&
        !(tally->saw & SMEW_SAW_NO_PERCENT))
        smew_json_set_bool(traits, "percent", TRUE);
    if (tally->saw & SMEW_SAW_CURRENCIES) {
        const char *name = add_companion(adder, column, SMEW_PART_CURRENCY);
        smew_json_set_text(traits, "currency_column", name);
        g_autofree char *detail = g_strconcat("group by ", name, NULL);
        smew_remarks_add_detail(adder->remarks, "mixed_units",
                                "a sum would mix several currencies in %s.", column->name, detail);
    } else if (tally->currency != 0) {
        char spare[6];
        SmewSpan sign = smew_unit_print(tally->currency, spare);
        smew_json_set(traits, "currency",
                      json_object_new_string_len(sign.at, (int)(sign.end - sign.at)));
    }
    return traits;
}

void smew_grid_table_add_companions(SmewGridTable *table)
{
    g_autoptr(GHashTable) taken = smew_names_new();
    Adder adder = {table, taken, 0, smew_remarks_new(table)};
    for (guint i = 0; i < table->columns->len; i++) {
        const SmewGridColumn *column = table->columns->pdata[i];
        g_free(smew_names_take(taken, column->name));
        adder.place += !column->added;
    }
    g_autoptr(json_object) all = json_object_new_object();
    for (guint i = 0, count = adder.place; i < count; i++) {
        const SmewGridColumn *column = table->columns->pdata[i];
        if (column->sense == SMEW_SENSE_BLANK || column->type == SMEW_TYPE_TEXT)
            continue;
        if (smew_grid_column_has_flags(column))
            add_flags(&adder, column);
        g_autoptr(json_object) traits = traits_of(&adder, column);
        if (json_object_object_length(traits) > 0)
            smew_json_set(all, column->name, g_steal_pointer(&traits));
    }
    if (json_object_object_length(all) > 0)
        smew_json_set(table->load->facts, "traits", g_steal_pointer(&all));
    smew_remarks_end(adder.remarks);
}
