/* settings.h: the operator's settings and smew's own folders. Never changed once loaded, so any
 * thread may read them; a reload makes a new value. */
#pragma once
#include <glib.h>

typedef struct {
    GStrv data_dirs, write_dirs; /* absolute */
    GStrv allowed_origins, plugins, connections;
    gint64 timeout_s; /* 0: none */
    gint64 memory_mb, threads, row_cap, chart_row_cap, reply_bytes, cache_mb;
    gboolean checks;
    char *model_provider, *model, *model_url; /* NULL when not set */
    char *anthropic_version, *model_sees;
    char *timezone; /* NULL for the system's */
    gint64 model_timeout_s;
    gboolean timeout_is_set; /* by the operator, not by default */

    char *config_file, *state_file, *cache_dir, *workspace_dir, *exports_dir;
    GStrv own_dirs; /* the folders that hold all of those */
} SmewSettings;

/* One row of the settings table, for `doctor`, help and the reference page. */
typedef struct {
    const char *key, *fallback, *help;
    enum { SMEW_SETTING_NUMBER, SMEW_SETTING_SWITCH, SMEW_SETTING_TEXT, SMEW_SETTING_LIST } type;
    size_t offset;
    gint64 min, max;
} SmewSetting;

/* Ends with a NULL key. */
extern const SmewSetting smew_settings_table[];

/* Reads config.ini, then applies `overrides` ("KEY=VALUE", NULL-terminated; may be NULL).
 * `home` puts every folder under one; NULL takes SMEW_HOME, or else the XDG folders.
 * Makes no file. Fails with SMEW_ERROR_INPUT. */
SmewSettings *smew_settings_load(const char *home, const char *const *overrides, GError **error);
void smew_settings_free(SmewSettings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewSettings, smew_settings_free)

/* The value as config.ini would spell it, owned by the caller. */
char *smew_settings_print(const SmewSettings *settings, const SmewSetting *setting);
