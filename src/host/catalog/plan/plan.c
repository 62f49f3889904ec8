#include "host/catalog/plan/plan.h"

#include "host/catalog/plan/stem.h"

typedef struct {
    GHashTable *by_name, *rivals;
    GHashTable *last_numbers; /* by name, so that many clashes cost no more each */
} Namer;

static const char *given_name(const SmewNamed *named)
{
    return named->source ? named->source->name : NULL;
}

static guint rank_of(const SmewNamed *named)
{
    return named->source ? named->source->rank : 0;
}

/* A source's own name replaces that of its only table, and else goes before each. */
static char *under_source(const SmewNamed *named, const char *name, guint file_count)
{
    const char *given = given_name(named);
    if (given == NULL)
        return g_strdup(name);
    g_autofree char *key = smew_names_from(given);
    return g_strjoin("_", key, named->source->file_count == file_count ? NULL : name, NULL);
}

static void free_group(gpointer data)
{
    SmewGroup *group = data;
    g_free(group->named.wanted);
    g_free(group->named.name);
    g_free(group->folder);
    g_ptr_array_unref(group->files);
    g_free(group);
}

/* Takes a reference to `files`, which lie in or below the first `length` bytes of a place. */
static SmewGroup *new_group(GPtrArray *files, size_t length, const char *name, gboolean is_folder)
{
    const SmewFound *first = files->pdata[0];
    SmewGroup *group = g_new0(SmewGroup, 1);
    group->files = g_ptr_array_ref(files);
    group->folder = g_strndup(first->place, length);
    group->named = (SmewNamed){
        .folder = group->folder,
        .folder_length = is_folder ? smew_names_parent(group->folder, length) : length,
        .source = first->named.source,
        .group = group,
    };
    group->named.wanted = under_source(&group->named, name, files->len);
    return group;
}

static gboolean same_naming(const SmewFound *a, const SmewFound *b)
{
    return a->named.source == b->named.source || (!given_name(&a->named) && !given_name(&b->named));
}

static gboolean same_series(gconstpointer a, gconstpointer b)
{
    return smew_stem_equal(a, b) && same_naming(a, b);
}

static gboolean same_folder(gconstpointer a, gconstpointer b)
{
    const SmewNamed *left = &((const SmewFound *)a)->named, *right = &((const SmewFound *)b)->named;
    return left->folder_length == right->folder_length &&
           memcmp(left->folder, right->folder, left->folder_length) == 0 && same_naming(a, b);
}

static guint hash_folder(gconstpointer found)
{
    const SmewNamed *named = &((const SmewFound *)found)->named;
    guint hash = 0;
    for (size_t i = 0; i < named->folder_length; i++)
        hash = hash * 33 + (guchar)named->folder[i];
    return hash;
}

static gboolean is_piece(const SmewFound *found)
{
    return smew_found_may_merge(found) && (found->stem.is_partition || *found->stem.period != '\0');
}

static gboolean is_in_walked_folder(const SmewFound *found)
{
    return (found->is_walked || found->is_folder) && !found->is_page && !found->stem.is_partition;
}

/* Lists (GPtrArray) of the files that `takes`, each of those that are `equal`, in their order. */
static GPtrArray *sort_into_lists(const GPtrArray *found, gboolean (*takes)(const SmewFound *),
                                  GHashFunc hash, GEqualFunc equal)
{
    GPtrArray *lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_first = g_hash_table_new(hash, equal);
    GPtrArray *list = NULL;
    for (guint i = 0; i < found->len; i++) {
        SmewFound *file = found->pdata[i];
        if (!takes(file))
            continue;
        if (list == NULL || !equal(list->pdata[0], file))
            list = g_hash_table_lookup(by_first, file);
        if (list == NULL) {
            g_ptr_array_add(lists, list = g_ptr_array_new());
            g_hash_table_insert(by_first, file, list);
        }
        g_ptr_array_add(list, file);
    }
    return lists;
}

/* 2023/budget.csv and 2024/budget.csv are two tables; five such are plainly a run. */
static gboolean is_series(const GPtrArray *files)
{
    gboolean is_sure = FALSE, is_by_folder = TRUE;
    for (guint i = 0; i < files->len; i++) {
        const SmewStem *stem = &((const SmewFound *)files->pdata[i])->stem;
        if (stem->is_partition)
            return TRUE;
        is_sure |= !stem->is_doubtful;
        is_by_folder &= stem->is_by_folder;
    }
    return is_sure && files->len >= (is_by_folder ? SMEW_FAMILY_SIZE : 2);
}

/* A word that could be a mark or a month is the table's own, when all of its files have it. */
static char *series_name(const GPtrArray *files)
{
    const SmewFound *first = files->pdata[0];
    g_autofree char *name = smew_stem_series_name(first);
    if (smew_stem_is_nameless(&first->stem))
        return g_steal_pointer(&name);
    g_autofree char *word = g_strndup(first->stem.period, strcspn(first->stem.period, " "));
    gboolean shares_word = smew_stem_is_month_or_word(word);
    gboolean shares_mark = first->stem.mark != NULL && !g_ascii_isdigit(*first->stem.mark);
    for (guint i = 1; i < files->len && (shares_word || shares_mark); i++) {
        const SmewStem *stem = &((const SmewFound *)files->pdata[i])->stem;
        shares_word &= g_str_has_prefix(stem->period, word);
        shares_mark &= g_strcmp0(stem->mark, first->stem.mark) == 0;
    }
    return g_strjoin("_", name, shares_word ? word : shares_mark ? first->stem.mark : NULL, NULL);
}

static void gather_series(SmewPlan *plan, const GPtrArray *found)
{
    g_autoptr(GPtrArray) lists = sort_into_lists(found, is_piece, smew_stem_hash, same_series);
    for (guint i = 0; i < lists->len; i++) {
        GPtrArray *files = lists->pdata[i];
        const SmewStem *stem = &((const SmewFound *)files->pdata[0])->stem;
        if (!is_series(files))
            continue;
        g_autofree char *name = series_name(files);
        SmewGroup *series = new_group(files, stem->root_length, name, smew_stem_is_nameless(stem));
        g_ptr_array_add(plan->series, series);
        for (guint j = 0; j < files->len; j++)
            ((SmewFound *)files->pdata[j])->series = series;
    }
}

static void gather_families(SmewPlan *plan, const GPtrArray *found)
{
    g_autoptr(GPtrArray) lists =
        sort_into_lists(found, is_in_walked_folder, hash_folder, same_folder);
    for (guint i = 0; i < lists->len; i++) {
        GPtrArray *files = lists->pdata[i];
        const SmewNamed *first = &((const SmewFound *)files->pdata[0])->named;
        if (files->len < 2)
            continue;
        g_autofree char *name = smew_names_from_folder(first->folder, first->folder_length);
        SmewGroup *family = new_group(files, first->folder_length, name, TRUE);
        g_ptr_array_add(plan->families, family);
        for (guint j = 0; j < files->len; j++)
            ((SmewFound *)files->pdata[j])->family =
                smew_found_may_merge(files->pdata[j]) ? family : NULL;
    }
}

/* Takes `wanted`, or else the first free one of wanted_2, wanted_3 and so on. */
static void claim(Namer *namer, SmewNamed *named, const char *wanted)
{
    named->name = g_strdup(wanted);
    if (g_hash_table_contains(namer->by_name, wanted)) {
        guint number = MAX(1, GPOINTER_TO_UINT(g_hash_table_lookup(namer->last_numbers, wanted)));
        do {
            g_free(named->name);
            named->name = g_strdup_printf("%s_%u", wanted, ++number);
        } while (g_hash_table_contains(namer->by_name, named->name));
        g_hash_table_insert(namer->last_numbers, g_strdup(wanted), GUINT_TO_POINTER(number));
    }
    g_hash_table_insert(namer->by_name, named->name, named);
}

static gboolean lies_in(const SmewNamed *inner, const SmewNamed *outer)
{
    size_t length = outer->folder_length;
    return length <= inner->folder_length && memcmp(inner->folder, outer->folder, length) == 0 &&
           (length == inner->folder_length || inner->folder[length] == '/');
}

/* The rival that keeps the plain name: the first to be connected, one that was given it, or one
 * whose folder holds all the others. NULL when none has the better right. */
static SmewNamed *first_in_right(SmewNamed *rivals)
{
    SmewNamed *best = rivals;
    for (SmewNamed *rival = rivals; rival != NULL; rival = rival->next_rival) {
        gint64 better = (gint64)rank_of(best) - rank_of(rival);
        better = better ? better : !given_name(best) - !given_name(rival);
        if (better > 0 || (better == 0 && rival->folder_length < best->folder_length))
            best = rival;
    }
    for (SmewNamed *rival = rivals; rival && !given_name(best); rival = rival->next_rival)
        if (rank_of(rival) == rank_of(best) && !lies_in(rival, best))
            return NULL;
    return best;
}

/* Puts one more folder before each of `prefixes`, unless it is the same for all, and says whether
 * they now tell the folders of `rivals` apart. `ends` are how far each has come. */
static gboolean add_level(const GPtrArray *rivals, size_t *ends, char **prefixes)
{
    g_auto(GStrv) level = g_new0(char *, rivals->len + 1);
    gboolean differs = FALSE, has_more = FALSE, is_one_folder = TRUE;
    for (guint i = 0; i < rivals->len; i++) {
        const SmewNamed *rival = rivals->pdata[i];
        level[i] = smew_names_from_folder(rival->folder, ends[i]);
        ends[i] = smew_names_parent(rival->folder, ends[i]);
        differs |= !g_str_equal(level[i], level[0]);
        has_more |= ends[i] > 0;
        is_one_folder &= lies_in(rival, rivals->pdata[0]) && lies_in(rivals->pdata[0], rival);
    }
    if (!differs && !is_one_folder && has_more)
        return FALSE;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    gboolean are_apart = TRUE;
    for (guint i = 0; i < rivals->len; i++) {
        g_autofree char *inner = prefixes[i];
        prefixes[i] = g_strjoin("_", level[i], inner, NULL);
        const SmewNamed *other = g_hash_table_lookup(seen, prefixes[i]);
        are_apart &=
            !other || (lies_in(other, rivals->pdata[i]) && lies_in(rivals->pdata[i], other));
        g_hash_table_insert(seen, prefixes[i], rivals->pdata[i]);
    }
    return are_apart || !has_more;
}

static void name_by_folders(Namer *namer, const GPtrArray *rivals)
{
    g_autofree size_t *ends = g_new(size_t, rivals->len);
    g_auto(GStrv) prefixes = g_new0(char *, rivals->len + 1);
    for (guint i = 0; i < rivals->len; i++)
        ends[i] = ((SmewNamed *)rivals->pdata[i])->folder_length;
    while (rivals->len > 0 && !add_level(rivals, ends, prefixes))
        continue;
    for (guint i = 0; i < rivals->len; i++) {
        SmewNamed *rival = rivals->pdata[i];
        /* A name that starts with a digit would need quotes. */
        g_autofree char *name = g_ascii_isdigit(*prefixes[i])
                                    ? g_strjoin("_", rival->wanted, prefixes[i], NULL)
                                    : g_strjoin("_", prefixes[i], rival->wanted, NULL);
        claim(namer, rival, name);
    }
}

/* Names those of one rank that want what `named` wants. */
static void name_rivals(Namer *namer, const SmewNamed *named)
{
    const SmewNamed *holder = g_hash_table_lookup(namer->by_name, named->wanted);
    g_autoptr(GPtrArray) elsewhere = g_ptr_array_new();
    for (SmewNamed *rival = g_hash_table_lookup(namer->rivals, named->wanted); rival != NULL;
         rival = rival->next_rival) {
        if (rival->name != NULL || rank_of(rival) != rank_of(named))
            continue;
        if (holder && (given_name(rival) || (lies_in(rival, holder) && lies_in(holder, rival))))
            claim(namer, rival, rival->wanted);
        else
            g_ptr_array_add(elsewhere, rival);
    }
    name_by_folders(namer, elsewhere);
}

static int by_rank(gconstpointer a, gconstpointer b)
{
    return (int)rank_of(*(SmewNamed *const *)a) - (int)rank_of(*(SmewNamed *const *)b);
}

/* Rank by rank, so that a later source renames nothing; and plain names before longer ones. */
static void name_all(Namer *namer, GPtrArray *all)
{
    g_ptr_array_sort(all, by_rank);
    for (guint i = all->len; i-- > 0;) {
        SmewNamed *named = all->pdata[i];
        named->next_rival = g_hash_table_lookup(namer->rivals, named->wanted);
        g_hash_table_insert(namer->rivals, named->wanted, named);
    }
    for (guint start = 0, end = 0; start < all->len; start = end) {
        for (; end < all->len && by_rank(all->pdata + start, all->pdata + end) == 0; end++) {
            SmewNamed *named = all->pdata[end];
            SmewNamed *first = g_hash_table_lookup(namer->rivals, named->wanted) == named
                                   ? first_in_right(named)
                                   : NULL;
            if (first != NULL && !g_hash_table_contains(namer->by_name, first->wanted))
                claim(namer, first, first->wanted);
        }
        for (guint i = start; i < end; i++)
            if (((SmewNamed *)all->pdata[i])->name == NULL)
                name_rivals(namer, all->pdata[i]);
    }
}

static GPtrArray *add_claims(GPtrArray *all, const GPtrArray *groups)
{
    for (guint i = 0; i < groups->len; i++)
        g_ptr_array_add(all, &((SmewGroup *)groups->pdata[i])->named);
    return all;
}

SmewPlan *smew_plan_new(const GPtrArray *found)
{
    SmewPlan *plan = g_new(SmewPlan, 1);
    *plan = (SmewPlan){.series = g_ptr_array_new_with_free_func(free_group),
                       .families = g_ptr_array_new_with_free_func(free_group),
                       .by_name = g_hash_table_new(g_str_hash, g_str_equal),
                       .rivals = g_hash_table_new(g_str_hash, g_str_equal),
                       .family_by_name = g_hash_table_new(g_str_hash, g_str_equal)};
    g_autoptr(GPtrArray) all = g_ptr_array_new(), last = g_ptr_array_new();
    for (guint i = 0; i < found->len; i++) {
        SmewFound *file = found->pdata[i];
        smew_stem_read(file);
        gboolean is_partition = file->stem.is_partition && smew_found_may_merge(file);
        file->named.wanted = under_source(&file->named, file->key, is_partition ? 0 : 1);
        g_ptr_array_add(is_partition || file->is_page ? last : all, &file->named);
    }
    gather_series(plan, found);
    gather_families(plan, found);

    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Namer namer = {plan->by_name, plan->rivals, numbers};
    name_all(&namer, add_claims(all, plan->series));
    /* Partitions are often named after their folder, or all alike, and a page may be no table. */
    for (guint i = 0; i < last->len; i++)
        claim(&namer, last->pdata[i], ((SmewNamed *)last->pdata[i])->wanted);

    g_autoptr(GHashTable) family_rivals = g_hash_table_new(g_str_hash, g_str_equal);
    g_ptr_array_set_size(all, 0);
    g_hash_table_remove_all(numbers);
    name_all(&(Namer){plan->family_by_name, family_rivals, numbers},
             add_claims(all, plan->families));
    return plan;
}

void smew_plan_free(SmewPlan *plan)
{
    if (plan == NULL)
        return;
    g_hash_table_unref(plan->by_name);
    g_hash_table_unref(plan->rivals);
    g_hash_table_unref(plan->family_by_name);
    g_ptr_array_unref(plan->series);
    g_ptr_array_unref(plan->families);
    g_free(plan);
}

gboolean smew_plan_has(const SmewPlan *plan, const char *name)
{
    return g_hash_table_contains(plan->by_name, name) || g_hash_table_contains(plan->rivals, name);
}
