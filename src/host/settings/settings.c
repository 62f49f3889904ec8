#include "host/settings/settings.h"
#include "base/error.h"
#include "base/ini.h"
#include "base/text.h"
#include "os/files.h"
#include "os/zone.h"

#define SETTING(name, kind)                                                                        \
    .key = #name, .type = SMEW_SETTING_##kind, .offset = offsetof(SmewSettings, name)

const SmewSetting smew_settings_table[] = {
    {SETTING(data_dirs, LIST), .fallback = "", .help = "Folders whose files may be connected."},
    {SETTING(write_dirs, LIST), .fallback = "",
     .help = "Folders in which run_sql's write_to may write, besides the workspace."},
    {SETTING(timeout_s, NUMBER), .fallback = "20", .max = 1000000,
     .help = "Seconds before a query is stopped; 0 for no limit."},
    {SETTING(memory_mb, NUMBER), .fallback = "1024", .min = 64, .max = 1 << 24,
     .help = "Memory for one query. Sorts and joins spill to a private folder past about 70% of "
             "it. Below 256, a query may use more than this."},
    {SETTING(threads, NUMBER), .fallback = "0", .max = 1024,
     .help = "Threads for one query; 0 for every core."},
    {SETTING(row_cap, NUMBER), .fallback = "200", .min = 1, .max = 10000000,
     .help = "Rows in a reply to data_query."},
    {SETTING(chart_row_cap, NUMBER), .fallback = "5000", .min = 1, .max = 1000000,
     .help = "Rows in a chart. A larger result is refused."},
    {SETTING(reply_bytes, NUMBER), .fallback = "24000", .min = 500, .max = 8000000,
     .help = "Size of the JSON that a model reads."},
    {SETTING(cache_mb, NUMBER), .fallback = "4096", .max = 1 << 30,
     .help = "Size of the snapshot cache; 0 keeps no copy between runs."},
    {SETTING(checks, SWITCH), .fallback = "on", .help = "Whether answers are checked: on or off."},
    {SETTING(timezone, TEXT), .fallback = "",
     .help = "The zone in which times are shown and cut into days, by its IANA name. The "
             "system's by default."},
    {SETTING(connections, LIST), .fallback = "",
     .help = "Addresses of PostgreSQL and Trino servers, whose tables every run has."},
    {SETTING(model_provider, TEXT), .fallback = "",
     .help = "For ask: openai, openai-responses or anthropic."},
    {SETTING(model_sees, TEXT), .fallback = "rows",
     .help = "What ask may send to the model: rows, or schema for no cell value at all."},
    {SETTING(model, TEXT), .fallback = "", .help = "The provider's name for the model."},
    {SETTING(model_url, TEXT), .fallback = "",
     .help = "The API's base address, when it is not the provider's own."},
    {SETTING(model_timeout_s, NUMBER), .fallback = "120", .min = 1, .max = 86400,
     .help = "Seconds that the model may be silent before a question fails."},
    {SETTING(anthropic_version, TEXT), .fallback = "2023-06-01",
     .help = "The anthropic-version header of requests to Anthropic."},
    {SETTING(allowed_origins, LIST), .fallback = "",
     .help = "Other web origins that may call smew serve."},
    {SETTING(plugins, LIST), .fallback = "data;artifact",
     .help = "Built-in plugins by name, and shared objects by path."},
    {0},
};

static GStrv split_list(const char *value)
{
    g_auto(GStrv) pieces = g_strsplit(value, ";", -1);
    g_autoptr(GStrvBuilder) list = g_strv_builder_new();
    for (char **piece = pieces; *piece; piece++)
        if (*g_strstrip(*piece))
            g_strv_builder_add(list, *piece);
    return g_strv_builder_end(list);
}

static gboolean assign(SmewSettings *settings, const SmewSetting *setting, const char *value,
                       GError **error)
{
    void *field = G_STRUCT_MEMBER_P(settings, setting->offset);
    switch (setting->type) {
    case SMEW_SETTING_NUMBER:
        return g_ascii_string_to_signed(value, 10, setting->min, setting->max, field, NULL) ||
               smew_fail(error, SMEW_ERROR_INPUT,
                         "%s must be a whole number from %ld to %ld, not \"%s\".", setting->key,
                         setting->min, setting->max, value);
    case SMEW_SETTING_SWITCH:
        return smew_ini_switch(value, field) ||
               smew_fail(error, SMEW_ERROR_INPUT, "%s must be on or off, not \"%s\".", setting->key,
                         value);
    case SMEW_SETTING_TEXT:
        g_free(*(char **)field);
        *(char **)field = *value ? g_strdup(value) : NULL;
        return TRUE;
    case SMEW_SETTING_LIST:
        g_strfreev(*(GStrv *)field);
        *(GStrv *)field = split_list(value);
    }
    return TRUE;
}

static gboolean set(SmewSettings *settings, const char *key, const char *value, GError **error)
{
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    settings->timeout_is_set |= g_str_equal(key, "timeout_s");
    for (const SmewSetting *setting = smew_settings_table; setting->key; setting++) {
        if (g_str_equal(setting->key, key))
            return assign(settings, setting, value, error);
        g_ptr_array_add(keys, (gpointer)setting->key);
    }
    g_autoptr(GPtrArray) nearest = smew_text_nearest(key, keys, 1);
    return smew_fail(error, SMEW_ERROR_INPUT, "There is no setting \"%s\". The nearest is %s.", key,
                     (char *)nearest->pdata[0]);
}

static gboolean read_config(SmewSettings *settings, GError **error)
{
    g_autofree char *text = NULL;
    g_autoptr(GError) why = NULL;
    if (!g_file_get_contents(settings->config_file, &text, NULL, &why))
        return g_error_matches(why, G_FILE_ERROR, G_FILE_ERROR_NOENT) ||
               g_error_matches(why, G_FILE_ERROR, G_FILE_ERROR_NOTDIR) ||
               smew_fail(error, SMEW_ERROR_INPUT, "%s", why->message);

    g_autoptr(json_object) sections = smew_ini_parse(text, "smew", &why);
    if (sections != NULL) {
        json_object_object_foreach (sections, name, section) {
            (void)name;
            json_object_object_foreach (section, key, value) {
                if (why == NULL)
                    set(settings, key, json_object_get_string(value), &why);
            }
        }
    }
    return why == NULL ||
           smew_fail(error, SMEW_ERROR_INPUT, "%s: %s", settings->config_file, why->message);
}

static void place_folders(SmewSettings *settings, const char *home)
{
    const char *bases[] = {g_get_user_config_dir(), g_get_user_data_dir(), g_get_user_cache_dir()};
    gboolean one_home = home != NULL && *home != '\0';
    settings->own_dirs = g_new0(char *, G_N_ELEMENTS(bases) + 1);
    for (size_t i = 0; i < G_N_ELEMENTS(bases); i++)
        settings->own_dirs[i] =
            one_home ? smew_files_expand(home) : g_build_filename(bases[i], "smew", NULL);
    settings->config_file = g_build_filename(settings->own_dirs[0], "config.ini", NULL);
    settings->state_file = g_build_filename(settings->own_dirs[1], "state.sqlite", NULL);
    settings->workspace_dir = g_build_filename(settings->own_dirs[1], "workspace", NULL);
    settings->exports_dir = g_build_filename(settings->workspace_dir, "data-exports", NULL);
    settings->cache_dir = g_build_filename(settings->own_dirs[2], one_home ? "cache" : NULL, NULL);
}

static void expand_all(GStrv paths)
{
    for (; *paths; paths++) {
        g_autofree char *given = *paths;
        *paths = smew_files_expand(given);
    }
}

SmewSettings *smew_settings_load(const char *home, const char *const *overrides, GError **error)
{
    g_autoptr(SmewSettings) settings = g_new0(SmewSettings, 1);
    for (const SmewSetting *setting = smew_settings_table; setting->key; setting++)
        assign(settings, setting, setting->fallback, NULL);
    place_folders(settings, home ? home : g_getenv("SMEW_HOME"));
    if (!read_config(settings, error))
        return NULL;

    for (; overrides && *overrides; overrides++) {
        g_auto(GStrv) pair = g_strsplit(*overrides, "=", 2);
        if (g_strv_length(pair) != 2)
            return smew_fail_null(error, SMEW_ERROR_INPUT, "A setting is KEY=VALUE, not \"%s\".",
                                  *overrides);
        if (!set(settings, pair[0], pair[1], error))
            return NULL;
    }
    if (settings->timezone != NULL && !smew_zone_exists(settings->timezone))
        return smew_fail_null(
            error, SMEW_ERROR_INPUT,
            "timezone must be an IANA name such as Europe/Berlin or UTC, not \"%s\".",
            settings->timezone);
    if (settings->threads == 0)
        settings->threads = g_get_num_processors();
    expand_all(settings->data_dirs);
    expand_all(settings->write_dirs);
    return g_steal_pointer(&settings);
}

void smew_settings_free(SmewSettings *settings)
{
    if (settings == NULL)
        return;
    for (const SmewSetting *setting = smew_settings_table; setting->key; setting++) {
        if (setting->type == SMEW_SETTING_LIST)
            g_strfreev(G_STRUCT_MEMBER(GStrv, settings, setting->offset));
        if (setting->type == SMEW_SETTING_TEXT)
            g_free(G_STRUCT_MEMBER(char *, settings, setting->offset));
    }
    g_free(settings->config_file);
    g_free(settings->state_file);
    g_free(settings->cache_dir);
    g_free(settings->workspace_dir);
    g_free(settings->exports_dir);
    g_strfreev(settings->own_dirs);
    g_free(settings);
}

/* An address may hold a password, after its user or among its options. Moves `list`. */
static char *without_secrets(char *list)
{
    g_autofree char *whole = list;
    g_autoptr(GRegex) secret = g_regex_new("(?|(://[^:/@;]*:)[^;]*(?=@)|(password=)[^&;]*)",
                                           G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    return g_regex_replace(secret, whole, -1, 0, "\\1***", 0, NULL);
}

char *smew_settings_print(const SmewSettings *settings, const SmewSetting *setting)
{
    const void *field = (const char *)settings + setting->offset;
    switch (setting->type) {
    case SMEW_SETTING_NUMBER:
        return g_strdup_printf("%ld", *(const gint64 *)field);
    case SMEW_SETTING_SWITCH:
        return g_strdup(*(const gboolean *)field ? "on" : "off");
    case SMEW_SETTING_TEXT:
        return g_strdup(*(char *const *)field ? *(char *const *)field : "");
    default:
        return without_secrets(g_strjoinv(";", *(const GStrv *)field));
    }
}
