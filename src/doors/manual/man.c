#include "doors/cli/help.h"
#include "doors/manual/manual.h"

static void add_line(GString *out, const char *macro, const char *text)
{
    g_autoptr(GString) escaped = g_string_new(text);
    g_string_replace(escaped, "\\", "\\e", 0);
    g_string_replace(escaped, "-", "\\-", 0);
    g_string_replace(escaped, "\"", "\\(dq", 0);
    g_string_replace(escaped, "'", "\\(aq", 0);
    g_string_replace(escaped, "~", "\\(ti", 0);
    /* \& keeps a leading full stop from starting a request. */
    g_string_append_printf(out, "%s\\&%s\n", macro, escaped->str);
}

static void add_item(GString *out, const char *name, const char *text)
{
    add_line(out, ".TP\n.B ", name);
    add_line(out, "", text);
}

static void add_flags(GString *out, const SmewFlag *flags)
{
    for (const SmewFlag *flag = flags; flag != NULL && flag->name != NULL; flag++) {
        g_autofree char *name = smew_help_flag_name(flag);
        g_autofree char *text = smew_help_flag_text(flag);
        add_item(out, name, text);
    }
}

static void add_command(GString *out, const SmewCommand *command)
{
    g_autofree char *synopsis = smew_help_synopsis(command);
    add_line(out, ".SS ", synopsis);
    add_line(out, "", command->summary);
    if (command->details != NULL)
        add_line(out, "", command->details);
    if (command->example != NULL) {
        add_line(out, ".IP\n.EX\n", command->example);
        g_string_append(out, ".EE\n");
    }
    add_flags(out, command->flags);
}

void smew_manual_man(GString *out)
{
    g_string_append(out, ".TH SMEW 1 \"\" \"smew " SMEW_VERSION "\" \"User Commands\"\n.nh\n.ad l\n"
                         ".SH NAME\nsmew \\- " SMEW_TAGLINE "\n"
                         ".SH SYNOPSIS\n.B smew\nCOMMAND [ARGUMENT...] [PATH...] [FLAG...]\n"
                         ".SH DESCRIPTION\n"
                         "smew runs DuckDB SQL, in a sandbox, over CSV, Parquet and JSON files, "
                         "spreadsheets and SQLite databases, for you or for your AI agent.\n");
    for (const char *const *text = smew_help_paragraphs; *text != NULL; text++)
        add_line(out, ".PP\n", *text);

    g_string_append(out, ".SH COMMANDS\n");
    for (size_t i = 0; smew_command_at(i) != NULL; i++)
        add_command(out, smew_command_at(i));
    g_string_append(out, ".SH OPTIONS\nEvery command takes these.\n");
    add_flags(out, smew_common_flags);

    g_string_append(out, ".SH SETTINGS\nEach is shown with its default. A semicolon separates the "
                         "items of a list.\n");
    for (const SmewSetting *setting = smew_settings_table; setting->key != NULL; setting++) {
        g_autofree char *line = g_strconcat(setting->key, " = ", setting->fallback, NULL);
        add_item(out, line, setting->help);
    }
    g_string_append(out, ".SH ENVIRONMENT\n");
    for (size_t i = 0; smew_manual_variables[i][0] != NULL; i++)
        add_item(out, smew_manual_variables[i][0], smew_manual_variables[i][1]);
    g_string_append(out, ".SH FILES\n");
    add_item(out, "~/.config/smew/config.ini",
             "The settings. smew doctor shows where the state, workspace and cache are.");
}
