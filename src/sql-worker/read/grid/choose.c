/* Names the tables of a file or sheet, and narrows the section to the one that is wanted. A listing
 * and a load look at the same first rows, so they find the same tables. */
#include "sql-worker/read/grid/section.h"

#include "base/notes.h"
#include "base/text.h"
#include "sql-worker/read/grid/regions.h"
#include "sql-worker/read/parts.h"

enum { SURVEYED_BLOCKS = 4, LISTED_TABLES = 8, FEW_PAIRS = 40 };

static gboolean starts_as_figure(const SmewCell *cell)
{
    if (cell->kind != SMEW_CELL_TEXT)
        return cell->kind != SMEW_CELL_EMPTY;
    return cell->length > 0 &&
           (smew_is_digit(cell->text[0]) ||
            (cell->length > 1 && smew_is_digit(cell->text[1]) && !g_ascii_isalpha(cell->text[0])));
}

typedef struct {
    gint64 previous_row;
    int rows; /* of several cells */
    gboolean is_broken, has_figures;
    guint8 *used;
    size_t first, end, used_count;
} Glance;

static gboolean may_start_table(Glance *glance, const SmewCursor *cursor)
{
    int filled = 0;
    gboolean has_figures = FALSE;
    gboolean is_solid = glance->rows > 0 && glance->used_count == glance->end - glance->first;
    for (size_t i = 0; i < cursor->count; i++) {
        if (smew_cell_is_blank(&cursor->cells[i]))
            continue;
        filled++;
        has_figures |= starts_as_figure(&cursor->cells[i]);
        if (filled > 1 && has_figures && is_solid && cursor->count <= glance->end)
            break;
    }
    glance->is_broken |= glance->rows > 0 && (filled < 2 || cursor->row > glance->previous_row + 1);
    glance->previous_row = cursor->row;
    if (filled < 2)
        return FALSE;
    for (size_t i = 0; i < cursor->count && !(is_solid && cursor->count <= glance->end); i++) {
        if (glance->used[i] || smew_cell_is_blank(&cursor->cells[i]))
            continue;
        glance->used[i] = TRUE;
        glance->first = glance->used_count++ == 0 ? i : MIN(glance->first, i);
        glance->end = MAX(glance->end, i + 1);
    }
    gboolean starts = glance->is_broken || (glance->has_figures && !has_figures);
    glance->has_figures |= has_figures;
    glance->rows++;
    return starts;
}

static SmewHeadLimits survey_limits(const SmewSection *section)
{
    return (SmewHeadLimits){G_MAXINT, SMEW_GRID_SURVEYED_CELLS,
                            section->blocks->is_text ? SURVEYED_BLOCKS : G_MAXUINT};
}

/* Spares a plain file the reading of its values: its rows are one run, with no blank column. */
static gboolean is_one_block(SmewSection *section)
{
    SmewHeadLimits limits = survey_limits(section);
    g_autofree guint8 *used = g_malloc0(SMEW_GRID_MAX_COLUMNS);
    Glance glance = {.used = used};
    SmewCursor cursor;
    smew_cursor_start(&cursor, section->blocks, section->keys, NULL);
    gboolean is_one = TRUE;
    for (size_t cells = 0; is_one && smew_cursor_next(&cursor); cells += cursor.count) {
        section->is_survey_cut = cells >= limits.cells || cursor.block >= limits.blocks;
        if (section->is_survey_cut)
            break;
        is_one = !may_start_table(&glance, &cursor);
    }
    /* A failure to read will come again. */
    smew_cursor_end(&cursor, NULL);
    return is_one && glance.used_count == glance.end - glance.first;
}

/* The first, unless a later one is plainly what the file is for. */
static guint find_main(const GArray *tables)
{
    const SmewRegion *all = (const SmewRegion *)tables->data, *best = all;
    for (const SmewRegion *table = all + 1; table < all + tables->len; table++) {
        gboolean is_larger =
            (gint64)table->rows * table->width >= 2 * (gint64)best->rows * best->width;
        /* One row of figures under their names is a summary. */
        is_larger |= best->rows == 2 && table->rows > 2;
        /* A logger's settings stand above its readings. */
        is_larger |= best->width == 2 && !best->is_series && best->caption == NULL &&
                     best->rows <= FEW_PAIRS && table->is_series && table->rows > 3;
        gboolean is_wider = table->width > best->width && table->rows >= best->rows;
        if (!table->is_block && (table->has_header ? is_larger || is_wider || !best->has_header
                                                   : is_larger && is_wider))
            best = table;
    }
    return (guint)(best - all);
}

/* Such as Table2, which a spreadsheet program made up. */
static gboolean is_numbered_name(const char *name)
{
    return *name == '\0' || g_ascii_isdigit(name[strlen(name) - 1]);
}

static char *letters_of(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    char *letters = g_utf8_casefold(valid, -1), *end = letters;
    for (const char *at = letters; *at != '\0'; at++)
        if ((guchar)*at >= 0x80 || g_ascii_isalnum(*at))
            *end++ = *at;
    *end = '\0';
    return letters;
}

/* A caption that the file's name ends in would only say it twice. */
static gboolean ends_file_name(const SmewSection *section, const char *caption)
{
    const char *label = section->file->label, *dot = strrchr(label, '.');
    g_autofree char *stem = g_strndup(label, dot ? (size_t)(dot - label) : strlen(label));
    g_autofree char *name = letters_of(stem), *words = letters_of(caption);
    return strchr(caption, ' ') != NULL && g_str_has_suffix(name, words);
}

static char *title_of(const SmewSection *section, const SmewRegion *table, guint index,
                      GHashTable *taken)
{
    const char *name = table->declared ? table->declared->name : NULL;
    if (name == NULL || (table->caption != NULL && is_numbered_name(name)))
        name = table->caption && !ends_file_name(section, table->caption) ? table->caption : name;
    g_autofree char *number = g_strdup_printf("%u", index + 1);
    return smew_names_take(taken, name && *name ? name : number);
}

static void narrow(SmewSection *section, const SmewRegion *table)
{
    section->narrowed = *section->keys;
    section->narrowed.first_row = table->area.first_row;
    section->narrowed.last_row = table->area.last_row;
    section->narrowed.first_column = table->area.first_column;
    section->narrowed.end_column = table->area.end_column;
    section->narrowed.has_range = TRUE;
    section->keys = &section->narrowed;
}

static void note_others(SmewSection *section, const SmewRegions *regions, gboolean is_main)
{
    if (regions->first_aside_row > 0 && is_main) {
        g_autofree char *quote = smew_text_quote(regions->asides->pdata[0]);
        smew_notes_add(section->notes, regions->aside_is_above ? "title_rows" : "footnote_rows",
                       "left out captions that stand apart from the table, from row "
                       "%" G_GINT64_FORMAT " on: %s. To choose the rows, set range.",
                       regions->first_aside_row, quote);
    }
    if (section->further->len == 0 || !is_main)
        return;
    g_autofree char *titles = smew_text_list(section->further, LISTED_TABLES);
    smew_notes_add(section->notes, "more_tables",
                   "it holds %u tables, and this is the main one. The others add their title or "
                   "number to its name: %s.",
                   section->further->len + 1, titles);
}

static gboolean fail_unknown(const SmewSection *section, GError **error)
{
    g_autofree char *titles = smew_text_list(section->further, LISTED_TABLES);
    return smew_fail(error, SMEW_ERROR_SOURCE_UNKNOWN,
                     "It has no table \"%s\". Besides the main "
                     "one, it has: %s.",
                     section->wanted, *titles ? titles : "none");
}

static json_object *area_as_json(SmewArea area)
{
    const gint64 edges[] = {area.first_row, area.last_row, (gint64)area.first_column + 1,
                            (gint64)area.end_column};
    json_object *array = json_object_new_array();
    for (size_t i = 0; i < G_N_ELEMENTS(edges); i++)
        smew_json_push(array, json_object_new_int64(edges[i]));
    return array;
}

/* The titles that a table could have had, but for those that `taken` says another has. What stands
 * apart is in the description of each. */
static GPtrArray *other_titles(const SmewRegions *regions, const SmewRegion *table,
                               GHashTable *taken)
{
    GPtrArray *others = g_ptr_array_new();
    const GPtrArray *lists[] = {table->titles, regions->aside_titles};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        for (guint j = 0; j < lists[i]->len; j++) {
            g_autofree char *lower = g_ascii_strdown(lists[i]->pdata[j], -1);
            if (!g_hash_table_contains(taken, lower))
                g_ptr_array_add(others, lists[i]->pdata[j]);
        }
    }
    return others;
}

static void keep_facts(SmewSection *section, const SmewRegions *regions,
                       const SmewRegion *main_table, const GPtrArray *offered, GHashTable *taken)
{
    g_autoptr(GPtrArray) own = other_titles(regions, main_table, taken);
    for (guint i = 0; i < own->len; i++)
        g_ptr_array_add(section->main_titles, g_strdup(own->pdata[i]));
    for (guint i = 0; i < offered->len; i++) {
        const SmewRegion *table = offered->pdata[i];
        g_autoptr(GPtrArray) others = other_titles(regions, table, taken);
        json_object *facts = smew_json_push(section->further_facts, json_object_new_object());
        json_object *titles = smew_json_set(facts, "titles", json_object_new_array());
        for (guint j = 0; j < others->len; j++)
            smew_json_push_text(titles, others->pdata[j]);
        smew_json_set(facts, "area", area_as_json(table->area));
    }
}

static gboolean choose_among(SmewSection *section, const SmewRegions *regions, GError **error)
{
    const SmewRegion *tables = (const SmewRegion *)regions->tables->data;
    guint main_index = find_main(regions->tables);
    const SmewRegion *chosen = section->wanted ? NULL : &tables[main_index];
    g_autoptr(GHashTable) taken = smew_names_new();
    g_autoptr(GPtrArray) offered = g_ptr_array_new();
    g_autoptr(GHashTable) none_taken = smew_names_new();
    g_ptr_array_add(section->main_titles,
                    title_of(section, &tables[main_index], main_index, none_taken));
    for (guint i = 0, whole = 0; i < regions->tables->len; i++) {
        /* Only the main table's blocks are offered, since excluding one must exclude its whole. */
        whole = tables[i].is_block ? whole : i;
        if (i == main_index || (tables[i].is_block && whole != main_index))
            continue;
        char *title = title_of(section, &tables[i], i, taken);
        g_ptr_array_add(section->further, title);
        g_ptr_array_add(offered, (gpointer)&tables[i]);
        if (tables[i].is_block)
            g_ptr_array_add(section->main_titles, g_strdup(title));
        if (section->wanted != NULL && g_ascii_strcasecmp(title, section->wanted) == 0)
            chosen = &tables[i];
    }
    if (chosen == NULL)
        return fail_unknown(section, error);
    keep_facts(section, regions, &tables[main_index], offered, taken);
    section->declared_as = chosen->declared;
    if (regions->tables->len == 1 && regions->first_aside_row == 0)
        return TRUE;
    narrow(section, chosen);
    if (!chosen->has_header && chosen->width == 2 && chosen->rows <= FEW_PAIRS &&
        regions->tables->len > 1)
        section->first_pair = chosen->top_row;
    for (guint i = 0; i < regions->asides->len; i++)
        smew_section_describe(section, regions->asides->pdata[i]);
    note_others(section, regions, section->wanted == NULL);
    return TRUE;
}

gboolean smew_section_choose_table(SmewSection *section, GError **error)
{
    if (section->layout != SMEW_GRID_LOOSE || section->keys->has_range ||
        section->keys->has_header_row)
        return TRUE;
    if (section->declared->len == 0 && is_one_block(section))
        return section->wanted == NULL || fail_unknown(section, error);
    g_auto(SmewHead) head = {0};
    if (!smew_head_read(&head, section->blocks, section->keys, section->first_row,
                        survey_limits(section), error))
        return FALSE;
    smew_head_close_spacing(&head);
    section->surveyed_end = head.count > 0 ? head.rows[head.count - 1].number : 0;
    section->is_survey_cut = head.is_cut;
    g_auto(SmewRegions) regions = {0};
    smew_regions_find(&regions, &head, section->declared);
    if (regions.tables->len > 0)
        return choose_among(section, &regions, error);
    return section->wanted == NULL || fail_unknown(section, error);
}

json_object *smew_section_inspection(const SmewSection *section, const char *sheet)
{
    json_object *reply = json_object_new_object();
    json_object *columns = smew_json_set(reply, "columns", json_object_new_array());
    for (size_t i = section->left; i < section->fields->len; i++) {
        g_autofree char *name = smew_section_name(section, i);
        if (!section->has_header || smew_section_field(section, i)->name != NULL)
            smew_json_push_text(columns, name);
    }
    json_object *parts = smew_json_set(reply, "parts", json_object_new_array());
    for (guint i = 0; i < section->further->len; i++) {
        const char *title = section->further->pdata[i];
        g_autofree char *name = sheet ? g_strconcat(sheet, "/", title, NULL) : g_strdup(title);
        json_object *part = smew_parts_add(parts, name);
        smew_json_set_text(part, "title", title);
        json_object_object_foreach (smew_json_at(section->further_facts, i), key, fact)
            smew_json_set(part, key, json_object_get(fact));
    }
    const SmewKeys *keys = section->keys;
    if (keys->has_range || keys->has_header_row)
        smew_json_set(
            reply, "area",
            area_as_json((SmewArea){MAX(keys->first_row, keys->header_first), keys->last_row,
                                    keys->first_column, keys->end_column}));
    if (section->is_survey_cut)
        smew_json_set_bool(reply, "is_cut", TRUE);
    json_object *titles = section->main_titles->len > 0
                              ? smew_json_set(reply, "main_titles", json_object_new_array())
                              : NULL;
    for (guint i = 0; i < section->main_titles->len; i++)
        smew_json_push_text(titles, section->main_titles->pdata[i]);
    return reply;
}
