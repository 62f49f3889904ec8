#include "base/formats.h"

#include <string.h>

static const SmewFormat formats[] = {
    {".csv", "csv", .is_text = TRUE},
    {".tsv", "tsv", .is_text = TRUE},
    {".tab", "tsv", .is_text = TRUE},
    {".psv", "csv", .is_text = TRUE},
    {".txt", "csv", .is_text = TRUE, .only_when_named = TRUE},
    {".prn", "csv", .is_text = TRUE, .only_when_named = TRUE},
    {".dat", "csv", .is_text = TRUE, .only_when_named = TRUE},
    {".json", "json", .is_text = TRUE},
    {".jsonl", "jsonl", .is_text = TRUE},
    {".ndjson", "jsonl", .is_text = TRUE},
    {".parquet", "parquet", .has_parts = FALSE},
    {".pq", "parquet", .has_parts = FALSE},
    {".xlsx", "xlsx", .has_parts = TRUE},
    {".xlsm", "xlsx", .has_parts = TRUE},
    {".xls", "xls", .has_parts = TRUE},
    {".ods", "ods", .has_parts = TRUE},
    {".html", "html", .has_parts = TRUE},
    {".htm", "html", .has_parts = TRUE},
    {".mht", "html", .has_parts = TRUE},
    {".mhtml", "html", .has_parts = TRUE},
    {".sqlite", "sqlite", .has_parts = TRUE},
    {".sqlite3", "sqlite", .has_parts = TRUE},
    {".db", "sqlite", .has_parts = TRUE},
    {".db3", "sqlite", .has_parts = TRUE},
    {".duckdb", "duckdb", .has_parts = TRUE},
    {".ddb", "duckdb", .has_parts = TRUE},
    {".zip", "zip", .is_archive = TRUE},
};

static gboolean cut_suffix(char *name, const char *suffix)
{
    size_t length = strlen(name), cut = strlen(suffix);
    if (length < cut || g_ascii_strcasecmp(name + length - cut, suffix) != 0)
        return FALSE;
    name[length - cut] = '\0';
    return TRUE;
}

const SmewFormat *smew_format_of(const char *path, char **stem)
{
    g_autofree char *name = g_path_get_basename(path);
    gboolean compressed = cut_suffix(name, ".gz") || cut_suffix(name, ".zst");
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if ((!compressed || formats[i].is_text) && cut_suffix(name, formats[i].extension)) {
            if (stem != NULL)
                *stem = g_steal_pointer(&name);
            return &formats[i];
        }
    }
    return NULL;
}

char *smew_format_extensions(void)
{
    GString *list = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        g_string_append_printf(list, "%s%s", i ? ", " : "", formats[i].extension);
    return g_string_free(list, FALSE);
}
