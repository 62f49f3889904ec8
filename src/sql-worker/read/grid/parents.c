/* A parent stands above its rows. Its place shows it: less indented, with fewer keys or a shorter
 * code. Where nothing shows it, the figures alone must, by parting the whole table into groups. */
#include "sql-worker/read/grid/ledger.h"

#include "base/notes.h"

enum { DEEPEST = 1 << 12, MOST_LEVELS = 3, SURE_BITS = 14, FEWEST_ADDENDS = 3 };

/* What sums must tell where a slight indent backs them. */
enum { FEW_BITS = 3 };

/* In a longer table, fewer indented groups are stray spaces. */
enum { SHORT_TABLE = 100, FEWEST_GROUPS = 4 };

/* A row's rank is less than that of its children. */
typedef int (*Rank)(const SmewLine *line);

static int rank_by_place(const SmewLine *line)
{
    return (int)line->shape.first * DEEPEST + MIN(line->shape.depth, DEEPEST - 1);
}

static int rank_by_inset(const SmewLine *line)
{
    return (int)line->shape.first * DEEPEST +
           MIN(line->shape.depth + line->shape.inset, DEEPEST - 1);
}

static int rank_by_keys(const SmewLine *line)
{
    return -line->shape.key_gaps - (line->shape.label >= SMEW_LABEL_PHRASE) -
           (line->shape.label == SMEW_LABEL_TOTAL);
}

/* As accounts are numbered: 1, 11, 111 or 1, 1.1, 1.1.01. */
static int rank_by_code(const SmewLine *line)
{
    SmewSpare spare;
    SmewSpan code = smew_span_trim(smew_cell_print(&line->lead, &spare));
    int digits = 0, parts = 0;
    for (const char *at = code.at; at < code.end && (smew_is_digit(*at) || *at == '.'); at++) {
        digits += parts == 0 && *at != '.';
        parts += *at == '.' && at + 1 < code.end && smew_is_digit(at[1]);
    }
    return digits + parts;
}

static gboolean starts_alike(const SmewLine *line, const SmewLine *next)
{
    SmewSpare spares[2];
    SmewSpan code = smew_span_trim(smew_cell_print(&line->lead, &spares[0]));
    SmewSpan longer = smew_span_trim(smew_cell_print(&next->lead, &spares[1]));
    const char *at = code.at;
    for (; at < code.end && longer.at < longer.end && *at == *longer.at; at++)
        longer.at++;
    return at > code.at && (at == code.end || *at == ' ');
}

static gboolean may_be_parent(const SmewLedger *ledger, int index, Rank rank)
{
    const SmewLine *line = &ledger->lines[index], *next = line + 1;
    if (index + 1 == ledger->count || line->role != SMEW_ROLE_RECORD || line->records > 1 ||
        line->shape.figures == 0 || rank(next) <= rank(line))
        return FALSE;
    if (rank == rank_by_code)
        return starts_alike(line, next);
    if (rank == rank_by_keys || next->shape.first == line->shape.first)
        return TRUE;
    /* With a label in its children's column too, it is only the first of them. */
    size_t stub = next->shape.first - ledger->section->left;
    return stub < SMEW_LEDGER_STUBS && line->stubs[stub].kind == SMEW_CELL_EMPTY;
}

static SmewSums sum_children(SmewLedger *ledger, int index, Rank rank)
{
    SmewLine *parent = &ledger->lines[index];
    SmewSums sums = {0};
    int end = index + 1;
    for (; end < ledger->count && rank(&ledger->lines[end]) > rank(parent); end++) {
        const SmewLine *child = &ledger->lines[end];
        if (child->role == SMEW_ROLE_RECORD && child->shape.figures > 0 &&
            child->shape.label != SMEW_LABEL_TOTAL)
            smew_sums_add(&sums, ledger, end);
    }
    parent->end = end;
    return sums;
}

static int first_with_figures(const SmewLedger *ledger)
{
    int index = 0;
    while (index < ledger->count && ledger->lines[index].shape.figures == 0)
        index++;
    return index;
}

static void forget_parents(SmewLedger *ledger)
{
    for (int i = 0; i < ledger->count; i++)
        ledger->lines[i].role = SMEW_ROLE_RECORD;
}

static void note_nested(SmewLedger *ledger, const SmewLine *line, gboolean adds_up)
{
    g_autofree char *quote = smew_text_quote(line->text);
    smew_notes_add(ledger->section->notes, "nested_rows",
                   "kept row %" G_GINT64_FORMAT " (%s) and the rows that are indented under it, "
                   "which %s. If they are parts of it, a sum counts them twice.",
                   line->row, quote, adds_up ? "may match it by chance" : "do not add up to it");
    ledger->has_nested = TRUE;
}

typedef struct {
    int candidates, proven, between, groups; /* a group has several rows */
    int topmost;                             /* the least rank of a proven one */
    int above;                               /* unproven, but larger than each of its rows */
    int zeros;
    double bits;
    const SmewLine *unproven;
} Findings;

/* A parent and its one row may share a year or a code, and nothing else. */
static gboolean bears_out(SmewProof proof, const SmewSums *sums)
{
    return smew_proof_holds(proof) && (sums->records > 1 || proof.rounded * 2 > proof.numbers);
}

/* With `averages`, a figure that lies among its children's is proof enough. */
static Findings mark_parents(SmewLedger *ledger, Rank rank, gboolean averages)
{
    Findings found = {.topmost = G_MAXINT};
    for (int i = ledger->count - 1; i >= 0; i--) {
        if (!may_be_parent(ledger, i, rank))
            continue;
        SmewLine *line = &ledger->lines[i];
        SmewSums sums = sum_children(ledger, i, rank);
        SmewProof proof = smew_ledger_prove(ledger, i, &sums);
        gboolean between = proof.numbers > 0 && proof.within + proof.rounded == proof.numbers;
        gboolean is_nothing = proof.numbers == 0 && sums.records > 0;
        found.candidates += !is_nothing;
        found.between += between;
        if (bears_out(proof, &sums) || (averages && between)) {
            found.proven++;
            found.groups += sums.records > 1;
            found.bits += proof.bits;
            found.zeros += proof.zeros;
            found.topmost = MIN(found.topmost, rank(line));
        } else if (!is_nothing) {
            found.unproven = line;
            found.above += proof.highest > 0;
            continue;
        }
        gboolean names_rows = rank != rank_by_keys && line->shape.label != SMEW_LABEL_TOTAL;
        line->role = names_rows ? SMEW_ROLE_PARENT : SMEW_ROLE_TOTAL;
    }
    return found;
}

static gboolean find_by_place(SmewLedger *ledger, int first)
{
    gboolean declared = ledger->section->nestings->len > 0;
    Findings found = mark_parents(ledger, rank_by_place, FALSE);
    if (declared && found.proven < found.candidates && found.between > 1) {
        forget_parents(ledger);
        Findings averaged = mark_parents(ledger, rank_by_place, TRUE);
        if (averaged.unproven == NULL && rank_by_place(&ledger->lines[first]) <= averaged.topmost)
            return TRUE;
        forget_parents(ledger);
        mark_parents(ledger, rank_by_place, FALSE);
    }
    /* A table that starts indented has its totals below their rows. */
    int start = rank_by_place(&ledger->lines[first]);
    gboolean holds = found.proven > 0 && start <= found.topmost &&
                     (declared || (found.groups > 0 && found.proven * 2 > found.candidates));
    const SmewLine *unproven = found.unproven;
    if (declared && unproven != NULL && unproven[1].shape.first == unproven->shape.first &&
        start <= rank_by_place(unproven) && unproven->shape.label < SMEW_LABEL_PHRASE &&
        unproven[1].shape.figures > 0)
        note_nested(ledger, unproven, FALSE);
    if (!holds)
        forget_parents(ledger);
    return holds;
}

/* Figures before the labels are ids or years, unless there are no others. Gives all as they were;
 * owned. */
static SmewFigure *hide_figures_before(SmewLedger *ledger, size_t column)
{
    size_t count = (size_t)ledger->count * ledger->width;
    SmewFigure *figures = g_memdup2(ledger->figures, count * sizeof *figures);
    for (size_t i = 0; i < count && ledger->columns[ledger->width - 1] >= column; i++)
        if (ledger->columns[i % ledger->width] < column)
            ledger->figures[i] = (SmewFigure){0};
    return figures;
}

static void restore_figures(SmewLedger *ledger, const SmewFigure *figures)
{
    memcpy(ledger->figures, figures, (size_t)ledger->count * ledger->width * sizeof *figures);
}

/* The column of the first indented label; or -1. */
static gssize find_indented_column(const SmewLedger *ledger, int first)
{
    for (int i = first + 1; i < ledger->count && ledger->is_detailed; i++) {
        const SmewRowShape *shape = &ledger->lines[i].shape, *above = &ledger->lines[i - 1].shape;
        if (shape->depth + shape->inset > above->depth + above->inset)
            return (gssize)(shape->depth > above->depth ? shape->first : shape->inset_column);
    }
    return -1;
}

/* Also finds the few parents that add up, among others that list only some of their parts. */
static gboolean find_by_inset(SmewLedger *ledger, int first)
{
    gssize column = find_indented_column(ledger, first);
    if (column < 0)
        return FALSE;
    g_autofree SmewFigure *figures = hide_figures_before(ledger, column);
    Findings found = mark_parents(ledger, rank_by_inset, FALSE);
    if (found.groups == 0 || rank_by_inset(&ledger->lines[first]) > found.topmost ||
        found.bits + found.zeros * SMEW_BITS_A_ZERO < FEW_BITS * found.proven ||
        (found.proven * 2 <= found.candidates && found.proven + found.above < found.candidates)) {
        restore_figures(ledger, figures);
        forget_parents(ledger);
        return FALSE;
    }
    size_t stub = column - ledger->section->left;
    for (SmewLine *line = ledger->lines; line < ledger->lines + ledger->count; line++)
        if (line->role == SMEW_ROLE_PARENT && stub < SMEW_LEDGER_STUBS &&
            line->stubs[stub].kind == SMEW_CELL_TEXT)
            line->lead = line->stubs[stub];
    return TRUE;
}

static gboolean find_by_keys(SmewLedger *ledger, int first)
{
    if (!may_be_parent(ledger, first, rank_by_keys))
        return FALSE;
    Findings found = mark_parents(ledger, rank_by_keys, FALSE);
    SmewLine *top = &ledger->lines[first];
    /* The one total of a table, above rows that fall short of it. */
    if (found.candidates == 1 && found.unproven == top && top->end == ledger->count &&
        top->shape.label == SMEW_LABEL_TOTAL && top->shape.key_gaps > 0) {
        SmewSums sums = sum_children(ledger, first, rank_by_keys);
        if (smew_ledger_prove(ledger, first, &sums).highest > 0) {
            top->role = SMEW_ROLE_TOTAL;
            smew_ledger_check_total(ledger, first, &sums);
            return TRUE;
        }
    }
    gboolean holds =
        top->role != SMEW_ROLE_RECORD && found.groups > 0 && found.unproven == NULL &&
        (top->shape.label >= SMEW_LABEL_PHRASE || found.groups > 1 || found.bits * 2 >= SURE_BITS);
    if (!holds)
        forget_parents(ledger);
    return holds;
}

static gboolean find_by_codes(SmewLedger *ledger, int first)
{
    while (first < ledger->count && !may_be_parent(ledger, first, rank_by_code))
        first++;
    if (!ledger->is_detailed || first == ledger->count ||
        ledger->columns[ledger->width - 1] == ledger->section->left)
        return FALSE;
    /* Codes that are numbers are no figures here. */
    g_autofree SmewFigure *figures = hide_figures_before(ledger, ledger->section->left + 1);
    Findings found = mark_parents(ledger, rank_by_code, FALSE);
    if (found.unproven != NULL || found.groups == 0 || found.bits * 2 < SURE_BITS) {
        restore_figures(ledger, figures);
        forget_parents(ledger);
        return FALSE;
    }
    /* A group is known by its name. */
    for (SmewLine *line = ledger->lines; line < ledger->lines + ledger->count; line++)
        if (line->role == SMEW_ROLE_PARENT && line->shape.words > line->shape.starts_with_words &&
            line->stubs[1].kind == SMEW_CELL_TEXT)
            line->lead = line->stubs[1];
    return TRUE;
}

typedef struct {
    SmewLedger *ledger;
    int end;
    int groups;
    double bits;
} Parting;

static gboolean is_nothing(const SmewLedger *ledger, int line)
{
    for (int i = 0; i < ledger->width; i++)
        if (smew_ledger_figures(ledger, line)[i].sum != 0)
            return FALSE;
    return TRUE;
}

/* Takes a line with `height` levels under it. Gives the line after them, or -1. */
static int take_group(Parting *parting, int index, int height)
{
    SmewLedger *ledger = parting->ledger;
    if (!smew_line_is_named(&ledger->lines[index]))
        return -1;
    if (height == 0)
        return index + 1;
    SmewSums sums = {0};
    for (int next = index + 1; next < parting->end;) {
        smew_sums_add(&sums, ledger, next);
        if ((next = take_group(parting, next, height - 1)) < 0)
            return -1;
        SmewProof proof = smew_ledger_prove(ledger, index, &sums);
        if (proof.sums == 0 || proof.sums + proof.within < proof.numbers)
            continue;
        while (height == 1 && next < parting->end && is_nothing(ledger, next))
            next++;
        parting->groups += proof.addends > 1;
        parting->bits += proof.addends > 1 ? proof.bits + 2 : 0;
        ledger->lines[index].role = SMEW_ROLE_PARENT;
        ledger->lines[index].end = next;
        return next;
    }
    return -1;
}

static gboolean parts_into_groups(SmewLedger *ledger, int end, int height)
{
    Parting parting = {ledger, end, .groups = 0};
    SmewSums parents = {0};
    int next = 0;
    while (next >= 0 && next < end) {
        smew_sums_add(&parents, ledger, next);
        next = take_group(&parting, next, height);
    }
    if (next != end || parting.groups == 0)
        return FALSE;
    SmewProof grand =
        end < ledger->count ? smew_ledger_prove(ledger, end, &parents) : (SmewProof){0};
    if (parents.records > 1 && smew_proof_holds(grand) &&
        (ledger->lines[end].shape.label != SMEW_LABEL_PLAIN || grand.sums == grand.numbers ||
         parting.bits + grand.bits >= SURE_BITS))
        return TRUE;
    if (parents.records > 1 || height > 1)
        return parting.groups > 1 && parting.bits >= SURE_BITS;
    /* One row above all the others is their total, as "World" is, and names no group. */
    SmewSums rest = {0};
    for (int i = 1; i < end; i++)
        smew_sums_add(&rest, ledger, i);
    int sums = smew_ledger_prove(ledger, 0, &rest).apart;
    gboolean is_named = ledger->lines[0].shape.label != SMEW_LABEL_PLAIN;
    ledger->lines[0].role = SMEW_ROLE_TOTAL;
    return is_named || (rest.records >= FEWEST_ADDENDS && (sums > 1 || parting.bits >= SURE_BITS));
}

static void find_by_figures(SmewLedger *ledger)
{
    int end = ledger->count;
    while (end > 0 && (ledger->lines[end - 1].shape.figures == 0 ||
                       (end > 1 && ledger->lines[end - 2].shape.label == SMEW_LABEL_TOTAL)))
        end--;
    /* The last line may be the grand total, by whatever name. */
    for (int last = end; last >= MAX(end - 1, FEWEST_ADDENDS); last--) {
        for (int height = 1; height <= MOST_LEVELS; height++) {
            if (ledger->lines[last - 1].shape.label != SMEW_LABEL_TOTAL &&
                parts_into_groups(ledger, last, height) &&
                (last == end || ledger->lines[last].shape.label != SMEW_LABEL_PLAIN ||
                 ledger->lines[0].end < last))
                return;
            forget_parents(ledger);
        }
    }
}

void smew_ledger_find_parents(SmewLedger *ledger)
{
    int first = first_with_figures(ledger);
    if (first < ledger->count && !find_by_place(ledger, first) && !find_by_keys(ledger, first) &&
        !find_by_codes(ledger, first) && !find_by_inset(ledger, first) && ledger->is_detailed &&
        first == 0)
        find_by_figures(ledger);
}

/* Two of three signs make it likely: a plain indent, several rows, and a figure no less than
 * theirs. */
static gboolean looks_like_parent(SmewLedger *ledger, int index, gboolean *adds_up)
{
    SmewSums sums = sum_children(ledger, index, rank_by_inset);
    SmewProof proof = smew_ledger_prove(ledger, index, &sums);
    const SmewLine *line = &ledger->lines[index];
    *adds_up = bears_out(proof, &sums);
    int signs = (rank_by_inset(line + 1) - rank_by_inset(line) > 1) + (sums.records > 1) +
                (proof.highest > 0 || *adds_up);
    /* Rows that a total closes belong to that. */
    return proof.numbers > 0 && signs > 1 &&
           (line->end == ledger->count || ledger->lines[line->end].from != index + 1);
}

void smew_ledger_warn_of_indents(SmewLedger *ledger)
{
    int first = first_with_figures(ledger);
    gssize column = ledger->has_nested ? -1 : find_indented_column(ledger, first);
    if (column < 0)
        return;
    g_autofree SmewFigure *figures = hide_figures_before(ledger, column);
    int candidates = 0, likely = 0, proven = 0, doubted = 0;
    gboolean adds_up = FALSE;
    for (int i = ledger->foot - 1; i >= first; i--) {
        const SmewLine *line = &ledger->lines[i];
        proven += line->role == SMEW_ROLE_PARENT;
        if (!may_be_parent(ledger, i, rank_by_inset) || line[1].shape.first != line->shape.first ||
            rank_by_inset(line) < rank_by_inset(&ledger->lines[first]))
            continue;
        gboolean is_sum = FALSE;
        candidates++;
        if (looks_like_parent(ledger, i, &is_sum)) {
            likely++;
            doubted = i;
            adds_up = is_sum;
        }
    }
    restore_figures(ledger, figures);
    if (likely > 0 && (proven > 0 || (likely * 3 >= candidates * 2 &&
                                      (ledger->count <= SHORT_TABLE || likely >= FEWEST_GROUPS))))
        note_nested(ledger, &ledger->lines[doubted], adds_up);
}
