#include "doors/cli/help.h"
#include "doors/manual/manual.h"

const char *const smew_manual_variables[][2] = {
    {"SMEW_HOME", "One folder for the settings, state, workspace and cache, in place of XDG's."},
    {"SMEW_TOKEN", "The bearer token of smew serve."},
    {"OPENAI_API_KEY", "The key for the model provider openai."},
    {"ANTHROPIC_API_KEY", "The key for the model provider anthropic."},
    {"NO_COLOR", "When not empty, no text is bold or dim."},
    {NULL, NULL},
};

static void add_flags(GString *out, const SmewFlag *flags)
{
    if (flags != NULL)
        g_string_append(out, "\n| Flag | Meaning |\n|---|---|\n");
    for (const SmewFlag *flag = flags; flag != NULL && flag->name != NULL; flag++) {
        g_autofree char *name = smew_help_flag_name(flag);
        g_autofree char *text = smew_help_flag_text(flag);
        g_string_append_printf(out, "| `%s` | %s |\n", name, text);
    }
}

static void add_command(GString *out, const SmewCommand *command)
{
    g_autofree char *synopsis = smew_help_synopsis(command);
    g_string_append_printf(out, "\n## %s\n\n`%s`\n\n%s\n", command->name, synopsis,
                           command->summary);
    if (command->details != NULL)
        g_string_append_printf(out, "%s\n", command->details);
    if (command->example != NULL)
        g_string_append_printf(out, "\n```sh\n%s\n```\n", command->example);
    add_flags(out, command->flags);
}

void smew_manual_commands(GString *out)
{
    g_string_append(out, SMEW_MANUAL_NOTICE
                    "# Commands and settings\n\n"
                    "[The command line](cli.md) explains paths, output and the shell.\n");
    for (size_t i = 0; smew_command_at(i) != NULL; i++)
        add_command(out, smew_command_at(i));
    g_string_append(out, "\n## Flags of every command\n");
    add_flags(out, smew_common_flags);

    g_string_append(out, "\n## Settings\n\n"
                         "Write them as `key = value` in `~/.config/smew/config.ini`, or pass "
                         "`--set key=value`.\nA semicolon separates the items of a list.\n\n"
                         "| Key | Default | Meaning |\n|---|---|---|\n");
    for (const SmewSetting *setting = smew_settings_table; setting->key != NULL; setting++) {
        const char *mark = *setting->fallback ? "`" : "";
        g_string_append_printf(out, "| `%s` | %s%s%s | %s |\n", setting->key, mark,
                               *setting->fallback ? setting->fallback : "none", mark,
                               setting->help);
    }
    g_string_append(out, "\n## Environment\n\n| Variable | Meaning |\n|---|---|\n");
    for (size_t i = 0; smew_manual_variables[i][0] != NULL; i++)
        g_string_append_printf(out, "| `%s` | %s |\n", smew_manual_variables[i][0],
                               smew_manual_variables[i][1]);
}
