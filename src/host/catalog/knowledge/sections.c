/* sections.c: a heading names a table as it would be called if the folder alone were connected.
 * Reading keys go to just that table. An exclusion goes to whatever the heading could mean, so that
 * no new file, copy or route brings the rows back. */
#include "host/catalog/knowledge/sections.h"

#include "base/ini.h"
#include "base/keys.h"
#include "host/catalog/plan/plan.h"
#include "host/catalog/plan/stem.h"
#include "host/catalog/plan/walk.h"
#include "host/catalog/reading.h"

struct SmewSections {
    char *folder;
    json_object *by_name;
    /* The folder's own names, worked out when a heading first comes near a file. */
    SmewWalk walk;
    SmewPlan *plan;
    GHashTable *by_place;
};

/* What one file may be called, each list the most general first. */
typedef struct {
    GPtrArray *own;   /* its names */
    GPtrArray *loose; /* what else someone who excludes it might write */
    char *word;       /* that is in each name which a count or a title could follow */
} Names;

static void clear_names(Names *names)
{
    g_ptr_array_unref(names->own);
    g_ptr_array_unref(names->loose);
    g_free(names->word);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Names, clear_names)

gboolean smew_sections_exclude(json_object *section)
{
    gboolean on = FALSE;
    const char *text = smew_json_text(section, "exclude");
    return text != NULL && smew_ini_switch(text, &on) && on;
}

static gboolean check_section(const char *name, json_object *section, GError **error)
{
    gboolean on = FALSE;
    json_object_object_foreach (section, key, value) {
        gboolean is_switch = g_str_equal(key, "exclude") || g_str_equal(key, "merge");
        if (*name == ' ')
            return smew_fail(error, SMEW_ERROR_INPUT, "%s is under no [table] heading.", key);
        if (is_switch && !smew_ini_switch(json_object_get_string(value), &on))
            return smew_fail(error, SMEW_ERROR_INPUT, "In [%s], %s must be true or false.", name,
                             key);
        if (!is_switch && !smew_reading_is_key(key) && !g_str_has_prefix(key, "references."))
            return smew_fail(error, SMEW_ERROR_INPUT,
                             "[%s] has the unknown key %s. The keys are " SMEW_KEY_NAMES
                             ", references.COLUMN and exclude.",
                             name, key);
    }
    return TRUE;
}

/* Copies the keys of `from` (may be NULL) over `to`, which it makes if need be. An exclusion stays.
 */
static json_object *overlay(json_object *to, json_object *from)
{
    if (from == NULL)
        return to;
    to = to ? to : json_object_new_object();
    json_object_object_foreach (from, key, value) {
        if (!g_str_equal(key, "exclude") || !smew_sections_exclude(to))
            smew_json_set_text(to, key, json_object_get_string(value));
    }
    return to;
}

static json_object *parse_sections(const char *text, GError **error)
{
    g_autoptr(json_object) parsed = smew_ini_parse(text, " top", error);
    g_autoptr(json_object) sections = json_object_new_object();
    if (parsed == NULL)
        return NULL;
    json_object_object_foreach (parsed, heading, section) {
        if (!check_section(heading, section, error))
            return NULL;
        g_autofree char *stem =
            NULL; /* [orders.csv] means [orders], and [old/orders.csv] [old_orders] */
        const char *slash = strrchr(heading, '/');
        g_autofree char *folders = g_strndup(heading, slash ? (gsize)(slash + 1 - heading) : 0);
        g_autofree char *whole =
            smew_format_of(heading, &stem) ? g_strconcat(folders, stem, NULL) : NULL;
        g_autofree char *name = smew_names_from(whole ? whole : heading);
        smew_json_set(sections, name,
                      overlay(json_object_get(smew_json_get(sections, name)), section));
    }
    return g_steal_pointer(&sections);
}

SmewSections *smew_sections_parse(const char *folder, const char *text, GError **error)
{
    json_object *by_name = parse_sections(text, error);
    if (by_name == NULL)
        return NULL;
    SmewSections *sections = g_new(SmewSections, 1);
    *sections = (SmewSections){.folder = g_strdup(folder), .by_name = by_name};
    return sections;
}

void smew_sections_free(SmewSections *sections)
{
    if (sections == NULL)
        return;
    if (sections->plan != NULL) {
        g_hash_table_unref(sections->by_place);
        smew_plan_free(sections->plan);
        smew_walk_clear(&sections->walk);
    }
    json_object_put(sections->by_name);
    g_free(sections->folder);
    g_free(sections);
}

json_object *smew_sections_get(const SmewSections *sections, const char *name)
{
    return sections ? smew_json_get(sections->by_name, name) : NULL;
}

static const SmewPlan *plan_of(SmewSections *sections)
{
    if (sections->plan != NULL)
        return sections->plan;
    sections->walk = smew_walk(NULL, sections->folder);
    sections->by_place = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < sections->walk.found->len; i++) {
        SmewFound *found = sections->walk.found->pdata[i];
        g_hash_table_insert(sections->by_place, found->place, found);
    }
    return sections->plan = smew_plan_new(sections->walk.found);
}

/* The file at `place` in the folder's own plan, or the archive or Delta table that holds it. */
static const SmewFound *planned(SmewSections *sections, const char *place)
{
    g_autofree char *at = g_strdup(place);
    const SmewFound *found = NULL;
    plan_of(sections);
    while (*at != '\0' && (found = g_hash_table_lookup(sections->by_place, at)) == NULL)
        *strrchr(at, '/') = '\0';
    return found;
}

static gboolean is_mentioned(const SmewSections *sections, const GPtrArray *words)
{
    json_object_object_foreach (sections->by_name, name, section) {
        (void)section;
        for (guint i = 0; i < words->len; i++)
            if (strstr(name, words->pdata[i]) != NULL)
                return TRUE;
    }
    return FALSE;
}

static void add(GPtrArray *names, const char *first, const char *second)
{
    g_ptr_array_add(names, g_strjoin("_", first, second, NULL));
}

static gboolean is_view(const SmewSections *sections, const char *name)
{
    g_autofree char *file = g_strdup_printf("%s/_smew/views/%s.sql", sections->folder, name);
    return g_file_test(file, G_FILE_TEST_EXISTS);
}

static void add_planned_names(SmewSections *sections, const SmewFound *found, GPtrArray *own)
{
    const SmewPlan *plan = plan_of(sections);
    const SmewNamed *named = &found->named;
    if (found->family != NULL && found->family->files->len >= SMEW_FAMILY_SIZE) {
        const char *family = found->family->named.name;
        add(own, family, smew_plan_has(plan, family) || is_view(sections, family) ? "all" : NULL);
    }
    if (found->series != NULL && !g_hash_table_contains(plan->by_name, found->series->named.wanted))
        add(own, found->series->named.wanted, NULL);
    if (found->series != NULL)
        add(own, found->series->named.name, NULL);
    if (!g_hash_table_contains(plan->by_name, named->wanted))
        add(own, named->wanted, NULL);
    /* Rivals may be counted, as well as called after their folders. */
    for (int i = 0; i < 2; i++) {
        named = i == 0 ? &found->named : found->series ? &found->series->named : NULL;
        const SmewNamed *rival = named ? g_hash_table_lookup(plan->rivals, named->wanted) : NULL;
        guint number = 1;
        for (; rival != NULL && rival != named; rival = rival->next_rival)
            number++;
        g_autofree char *counted = rival ? g_strdup_printf("%s_%u", named->wanted, number) : NULL;
        if (number > 1 && counted != NULL && !smew_plan_has(plan, counted))
            g_ptr_array_add(own, g_steal_pointer(&counted));
    }
    add(own, found->named.name, NULL);
}

/* The names that follow from its path alone. `folders` gets those of the folders on that path. */
static void add_local_names(const SmewFound *file, size_t top, Names *names, GPtrArray *folders)
{
    g_autofree char *series =
        file->stem.is_partition || *file->stem.period ? smew_stem_series_name(file) : NULL;
    g_autofree char *path = g_strdup(file->key);
    add(names->loose, file->key, NULL);
    g_ptr_array_add(names->loose, g_strndup(file->key, file->stem.plain_length));
    if (series != NULL || (file->stem.mark != NULL && *file->stem.base != '\0'))
        add(names->loose, series ? series : file->stem.base, NULL);
    if (series != NULL && file->stem.is_partition)
        add(names->loose, series, file->stem.base);
    for (size_t end = file->named.folder_length; end >= top;
         end = smew_names_parent(file->place, end)) {
        g_autofree char *folder = smew_names_from_folder(file->place, end), *inner = path;
        path = g_strjoin("_", folder, inner, NULL);
        add(names->loose, folder, file->key);
        add(names->loose, file->key, folder);
        if (series != NULL)
            add(names->loose, folder, series);
        add(names->loose, path, NULL);
        if (end > top)
            add(folders, folder, NULL);
        if (end > top && smew_names_parent(file->place, end) == top)
            add(names->own, path, NULL);
    }
}

/* NAME_all has the rows of a series or a folder only while its files are alike and many enough. */
static void add_whole_names(SmewSections *sections, const SmewFound *file, gpointer *folders,
                            guint folder_count, GPtrArray *loose)
{
    g_autofree char *series = file->stem.is_dated ? smew_stem_series_name(file) : NULL;
    for (guint i = 0; i < folder_count + (series != NULL); i++) {
        g_autofree char *name = g_strconcat(i < folder_count ? folders[i] : series, "_all", NULL);
        if (smew_sections_get(sections, name) != NULL && !is_view(sections, name) &&
            !smew_plan_has(plan_of(sections), name))
            g_ptr_array_add(loose, g_steal_pointer(&name));
    }
}

static Names names_of(SmewSections *sections, const char *place, const SmewFound *found)
{
    Names names = {g_ptr_array_new_with_free_func(g_free), g_ptr_array_new_with_free_func(g_free),
                   NULL};
    size_t top = strlen(sections->folder);
    const char *label = place[top] != '\0' ? place + top + 1 : strrchr(place, '/') + 1;
    g_autoptr(SmewFound) file = found->is_folder ? smew_found_new_folder(place, label)
                                                 : smew_found_new(place, place, label);
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    smew_stem_read(file);
    add_local_names(file, top, &names, words);
    /* Beside log_1.csv, [log_2] is a file, whether or not it is there. */
    gboolean is_numbered = *file->stem.period != '\0' && !file->stem.is_dated;
    names.word = g_strdup(is_numbered ? file->key : file->stem.base);
    guint folder_count = words->len;
    g_ptr_array_add(words, smew_names_from_folder(place, top));
    for (guint i = 0; i < names.loose->len; i++)
        add(words, names.loose->pdata[i], NULL);

    const SmewFound *known = is_mentioned(sections, words) ? planned(sections, place) : NULL;
    g_autoptr(GPtrArray) by_path = g_steal_pointer(&names.own);
    names.own = g_ptr_array_new_with_free_func(g_free);
    if (known != NULL)
        add_planned_names(sections, known, names.own);
    if (known == NULL || !g_str_equal(known->place, place)) {
        if (*file->stem.period != '\0' && *file->stem.base != '\0')
            add(names.own, file->stem.base, NULL);
        add(names.own, file->key, NULL);
    }
    g_ptr_array_extend_and_steal(names.own, g_steal_pointer(&by_path));
    for (guint i = 0; i < folder_count; i++)
        if (smew_sections_get(sections, words->pdata[i]) != NULL &&
            !smew_plan_has(plan_of(sections), words->pdata[i]))
            add(names.loose, words->pdata[i], NULL);
    add_whole_names(sections, file, words->pdata, folder_count, names.loose);

    /* And what this run calls it. */
    gboolean is_given = found->named.source != NULL && found->named.source->name != NULL;
    if (found->named.name != NULL)
        add(is_given ? names.own : names.loose, found->named.name, NULL);
    if (found->series != NULL)
        add(is_given ? names.own : names.loose, found->series->named.name, NULL);
    return names;
}

static void apply_one(const SmewSections *sections, const char *first, const char *second,
                      gboolean is_own, json_object **section)
{
    g_autofree char *name = g_strjoin("_", first, second, NULL);
    json_object *keys = smew_sections_get(sections, name);
    if (is_own) {
        *section = overlay(*section, keys);
    } else if (smew_sections_exclude(keys)) {
        *section = *section ? *section : json_object_new_object();
        smew_json_set_text(*section, "exclude", "true");
    }
}

/* Gives whether a heading that starts with `name` excludes something. */
static gboolean apply_name(const SmewSections *sections, const char *name, const SmewInner *inner,
                           gboolean is_own, json_object **section)
{
    g_autofree char *both =
        inner->sheet && inner->title ? g_strjoin("_", inner->sheet, inner->title, NULL) : NULL;
    const char *endings[] = {inner->sheet, inner->title, both};
    apply_one(sections, name, NULL, is_own, section);
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
        if (endings[i] != NULL)
            apply_one(sections, name, endings[i], is_own, section);
    size_t length = strlen(name);
    json_object_object_foreach (sections->by_name, heading, keys) {
        if (strncmp(heading, name, length) == 0 && heading[length] == '_' &&
            smew_sections_exclude(keys))
            return TRUE;
    }
    return FALSE;
}

gboolean smew_sections_apply(SmewSections *sections, const char *place, const SmewFound *found,
                             const SmewInner *inner, json_object **section)
{
    g_auto(Names) names = names_of(sections, place, found);
    gboolean hides_inside = FALSE;
    if (inner->sheet != NULL && smew_sections_get(sections, inner->sheet) != NULL)
        apply_one(sections, inner->sheet, NULL, !smew_plan_has(plan_of(sections), inner->sheet),
                  section);
    for (guint i = 0; i < names.own->len; i++)
        hides_inside |= apply_name(sections, names.own->pdata[i], inner, TRUE, section);
    for (guint i = 0; i < names.loose->len; i++)
        hides_inside |= apply_name(sections, names.loose->pdata[i], inner, FALSE, section);
    return hides_inside;
}

size_t smew_sections_count_length(const char *words)
{
    size_t length = *words == '0' ? 0 : strspn(words, "0123456789");
    return length <= 2 && (words[length] == '\0' || words[length] == '_') ? length : 0;
}

/* Whether a file, a folder or a view has the name `heading`, which is `name` and then `ending`; or
 * a file has it as far as a count. */
static gboolean is_claimed(SmewSections *sections, const char *heading, const char *name,
                           const char *ending)
{
    const SmewPlan *plan = plan_of(sections);
    size_t digits = smew_sections_count_length(ending);
    g_autofree char *counted = g_strndup(heading, (gsize)(ending - heading) + digits);
    g_autofree char *folder = g_build_filename(sections->folder, heading, NULL);
    guint64 rivals = 0;
    for (const SmewNamed *rival = g_hash_table_lookup(plan->rivals, name); rival != NULL;
         rival = rival->next_rival)
        rivals++;
    guint64 count = digits > 0 ? g_ascii_strtoull(ending, NULL, 10) : 0;
    return smew_plan_has(plan, heading) || is_view(sections, heading) ||
           g_file_test(folder, G_FILE_TEST_IS_DIR) ||
           (digits > 0 && (smew_plan_has(plan, counted) || (count > 1 && count <= rivals)));
}

void smew_sections_add_inner_endings(SmewSections *sections, const char *place,
                                     const SmewFound *found, GHashTable *endings)
{
    g_auto(Names) names = names_of(sections, place, found);
    for (guint i = 0; i < names.own->len; i++) {
        const char *name = names.own->pdata[i];
        size_t length = strlen(name);
        json_object_object_foreach (sections->by_name, heading, keys) {
            if (strncmp(heading, name, length) == 0 && heading[length] == '_' &&
                strstr(name, names.word) != NULL && smew_sections_exclude(keys) &&
                !is_claimed(sections, heading, name, heading + length + 1))
                g_hash_table_add(endings, heading + length + 1);
        }
    }
}
