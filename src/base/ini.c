#include "base/ini.h"
#include "base/error.h"
#include "base/text.h"

static json_object *section_named(json_object *sections, const char *name)
{
    json_object *section = smew_json_get(sections, name);
    return section ? section : smew_json_set(sections, name, json_object_new_object());
}

/* Not GKeyFile, which takes the brackets of type.mass[kg] for a language, and drops that key. */
json_object *smew_ini_parse(const char *text, const char *first_section, GError **error)
{
    g_auto(GStrv) lines =
        g_regex_split_simple("\r\n?|\n", text + smew_text_mark(text), G_REGEX_RAW, 0);
    g_autoptr(json_object) sections = json_object_new_object();
    json_object *section = section_named(sections, first_section);
    for (size_t i = 0; lines[i] != NULL; i++) {
        g_autofree char *line = g_utf8_make_valid(g_strstrip(lines[i]), -1);
        char *equals = strchr(line, '=');
        if (*line == '\0' || *line == '#' || *line == ';')
            continue;
        /* A heading that was mended would name nothing, and so exclude nothing. */
        if (*line == '[' && !g_str_equal(line, lines[i]))
            return smew_fail_null(error, SMEW_ERROR_INPUT,
                                  "Line %zu is not UTF-8. Save the file as UTF-8.", i + 1);
        if (*line == '[' && g_str_has_suffix(line, "]")) {
            line[strlen(line) - 1] = '\0';
            section = section_named(sections, g_strstrip(line + 1));
        } else if (*line != '[' && equals != NULL && equals != line) {
            *equals = '\0';
            smew_json_set_text(section, g_strchomp(line), g_strchug(equals + 1));
        } else {
            return smew_fail_null(error, SMEW_ERROR_INPUT,
                                  "Line %zu is not KEY = VALUE, a [heading] or a comment: %.80s",
                                  i + 1, line);
        }
    }
    return g_steal_pointer(&sections);
}

gboolean smew_ini_switch(const char *text, gboolean *value)
{
    static const char *const words[] = {"off", "on", "false", "true", "no", "yes", "0", "1"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        if (g_ascii_strcasecmp(text, words[i]) == 0) {
            *value = i % 2;
            return TRUE;
        }
    }
    return FALSE;
}
