/* A pivot table names each group in its first row only, and leaves the cells below it blank. */
#include "sql-worker/read/grid/ledger.h"

#include "base/notes.h"

static gboolean is_record(const SmewLine *line)
{
    return line->role == SMEW_ROLE_RECORD && !smew_line_is_bare(line);
}

/* What the labels of the next column are like within the groups. */
typedef struct {
    int groups, records, kinds; /* `kinds` counts the different ones */
    gboolean are_distinct;      /* none comes twice in a group, and no group comes twice */
    gboolean has_codes;         /* some group's label is a number or a code */
} Members;

static Members members_of(const SmewLedger *ledger, size_t stub)
{
    g_autoptr(GHashTable) groups = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Members members = {0};
    for (const SmewLine *line = ledger->lines; line < ledger->lines + ledger->foot; line++) {
        if (!is_record(line))
            continue;
        char *label =
            line->stubs[stub].kind != SMEW_CELL_EMPTY ? smew_row_text(line->stubs, stub + 1) : NULL;
        members.groups += label != NULL;
        members.has_codes |=
            label != NULL && strpbrk(label, "0123456789") != NULL && strchr(label, ' ') == NULL;
        if (label != NULL && !g_hash_table_add(labels, label) && stub == 0)
            return members;
        if (line->stubs[stub + 1].kind == SMEW_CELL_EMPTY)
            continue;
        members.records++;
        char *member = smew_row_text(&line->stubs[stub + 1], 1);
        gboolean repeats = GPOINTER_TO_INT(g_hash_table_lookup(groups, member)) == members.groups;
        g_hash_table_insert(groups, member, GINT_TO_POINTER(members.groups));
        if (repeats)
            return members;
    }
    members.kinds = (int)g_hash_table_size(groups);
    members.are_distinct = members.groups > 1;
    return members;
}

/* A few blanks among names may be values that nobody knew, and their members differ by chance: each
 * has one chance in `kinds` to be the one above it. */
static gboolean members_show_groups(const SmewLedger *ledger, size_t stub, int blanks)
{
    enum { SURE_BLANKS_A_KIND = 3 };
    Members members = members_of(ledger, stub);
    if (!members.are_distinct)
        return FALSE;
    if (members.kinds * 3 <= members.records * 2)
        return stub > 0 || members.has_codes || blanks >= SURE_BLANKS_A_KIND * members.kinds ||
               (blanks > 1 && blanks * 2 >= members.groups);
    const SmewLine *last = &ledger->lines[ledger->foot];
    return blanks >= members.groups && !members.has_codes &&
           smew_section_field(ledger->section, ledger->section->left + stub + 1)->wordy &&
           ledger->foot < ledger->count && last->role == SMEW_ROLE_TOTAL && last->from == 0;
}

/* Whether a first column names each group once. Blanks might also be values that nobody knew, so
 * it takes subtotals around the groups, a cross table's nameless stub, or the members' pattern. */
static gboolean names_groups_once(const SmewLedger *ledger, size_t stub)
{
    const SmewSection *section = ledger->section;
    size_t column = section->left + stub;
    int blanks = 0, labels = 0, closed = 0;
    gboolean is_open = FALSE;
    for (int i = 0; i < ledger->foot; i++) {
        const SmewLine *line = &ledger->lines[i];
        if (line->role == SMEW_ROLE_TOTAL && line->from >= 0)
            closed += ledger->lines[line->from].stubs[stub].kind != SMEW_CELL_EMPTY;
        if (!is_record(line))
            continue;
        gboolean is_blank = line->stubs[stub].kind == SMEW_CELL_EMPTY;
        if (is_blank && (!is_open || line->shape.first < column))
            return FALSE;
        is_open = TRUE;
        blanks += is_blank;
        labels += !is_blank;
    }
    const SmewLine *last = &ledger->lines[ledger->foot];
    closed += ledger->foot < ledger->count && last->role == SMEW_ROLE_TOTAL && last->from > 0;
    if (blanks == 0 || labels < 2)
        return FALSE;
    if (closed * 3 >= labels * 2)
        return TRUE;
    const SmewField *next = smew_section_field(section, column + 1);
    if (section->has_header && smew_section_field(section, column)->name == NULL && !next->name)
        return next->wordy;
    return stub + 1 < SMEW_LEDGER_STUBS && ledger->is_detailed &&
           members_show_groups(ledger, stub, blanks);
}

static gboolean has_merged_rows(const SmewSection *section, size_t column)
{
    for (guint i = 0; i < section->merges->len; i++) {
        const SmewMerge *merge = &g_array_index(section->merges, SmewMerge, i);
        if (merge->first_column == column && merge->first_row >= section->first_row &&
            merge->first_row <= section->keys->last_row && merge->last_row > merge->first_row)
            return TRUE;
    }
    return FALSE;
}

void smew_ledger_fill_labels(SmewLedger *ledger)
{
    SmewSection *section = ledger->section;
    for (size_t stub = 0; stub < SMEW_LEDGER_STUBS; stub++) {
        size_t column = section->left + stub;
        if (smew_carrier_has(section->blocks->carrier, column) || has_merged_rows(section, column))
            continue;
        if (column + 2 >= section->field_count || !names_groups_once(ledger, stub))
            return;
        g_autoptr(GArray) labels = g_array_new(FALSE, FALSE, sizeof(SmewCarried));
        for (const SmewLine *line = ledger->lines; line < ledger->lines + ledger->foot; line++) {
            if (!is_record(line))
                continue;
            if (line->stubs[stub].kind != SMEW_CELL_EMPTY)
                g_array_append_vals(labels, &(SmewCarried){line->row, 0, line->stubs[stub]}, 1);
            g_array_index(labels, SmewCarried, labels->len - 1).last_row = line->last_row;
        }
        smew_carrier_add(&section->blocks->carrier, column, labels);
        g_autofree char *name = smew_section_name(section, column);
        smew_notes_add(section->notes, "labels_filled",
                       "%s names each group only in its first row, so that was repeated in the "
                       "blank cells below.",
                       name);
    }
}
