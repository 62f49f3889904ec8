#include "doors/cli/help.h"

#include "doors/cli/cells.h"
#include "doors/cli/print.h"

const char *const smew_help_paragraphs[] = {
    "A PATH is a file or folder that you grant and connect, - for standard input, or the address "
    "of a PostgreSQL or Trino server. A run with PATHs sees those, and what their project "
    "remembers. With "
    "none, mcp, serve and call use the remembered sources, and the other commands use the current "
    "folder. A table is named after its file, and a lone table is also named data.",
    "The exit status is 0 when answered, 1 when refused or failed, and 2 for wrong usage. Notes "
    "and progress go to standard error.",
    NULL,
};

char *smew_help_synopsis(const SmewCommand *command)
{
    GString *out = g_string_new("smew ");
    g_string_append(out, command->name);
    for (size_t i = 0; i < SMEW_MAX_OPERANDS && command->operands[i] != NULL; i++)
        g_string_append_printf(out, " %s", command->operands[i]);
    if (command->sources != SMEW_SOURCES_NONE)
        g_string_append(out, " [PATH...]");
    for (const SmewFlag *flag = command->flags; flag != NULL && flag->name != NULL; flag++) {
        if (flag->required && flag->letter)
            g_string_append_printf(out, " -%c %s", flag->letter, flag->value);
        else if (flag->required)
            g_string_append_printf(out, " --%s %s", flag->name, flag->value);
    }
    return g_string_free(out, FALSE);
}

char *smew_help_flag_name(const SmewFlag *flag)
{
    GString *out = g_string_new(NULL);
    if (flag->letter)
        g_string_append_printf(out, "-%c, ", flag->letter);
    g_string_append_printf(out, "--%s", flag->name);
    if (flag->value != NULL)
        g_string_append_printf(out, " %s", flag->value);
    return g_string_free(out, FALSE);
}

char *smew_help_flag_text(const SmewFlag *flag)
{
    GString *out = g_string_new(flag->help);
    if (flag->choices != NULL) {
        g_autofree char *choices = g_strjoinv(", ", (char **)flag->choices);
        g_string_append_printf(out, " One of: %s.", choices);
    }
    if (flag->repeats)
        g_string_append(out, " May be repeated.");
    return g_string_free(out, FALSE);
}

static void add_text(GString *out, const char *text, int indent)
{
    int columns = smew_print_columns();
    smew_cells_append_wrapped(out, text, indent, columns ? CLAMP(columns, 50, 100) : 80);
    g_string_append_c(out, '\n');
}

static void add_paragraph(GString *out, const char *text)
{
    if (text != NULL)
        add_text(g_string_append_c(out, '\n'), text, 0);
}

static void add_flags(GString *out, const SmewFlag *flags)
{
    for (const SmewFlag *flag = flags; flag != NULL && flag->name != NULL; flag++) {
        g_autofree char *name = smew_help_flag_name(flag);
        g_autofree char *text = smew_help_flag_text(flag);
        g_string_append_printf(out, "  %-20s ", name);
        add_text(out, text, 23);
    }
}

static void add_command(GString *out, const SmewCommand *command)
{
    g_autofree char *synopsis = smew_help_synopsis(command);
    g_string_append_printf(out, "Usage: %s\n", synopsis);
    add_paragraph(out, command->summary);
    add_paragraph(out, command->details);
    if (command->example != NULL)
        g_string_append_printf(out, "\nExample:\n  %s\n", command->example);
    g_string_append(out, "\nFlags:\n");
    add_flags(out, command->flags);
    add_flags(out, smew_common_flags);
}

static void add_overview(GString *out)
{
    const SmewCommand *command = NULL;
    g_string_append(out, "smew: " SMEW_TAGLINE "\n\n"
                         "Usage: smew COMMAND [ARGUMENT...] [PATH...] [FLAG...]\n\nCommands:\n");
    for (size_t i = 0; (command = smew_command_at(i)) != NULL; i++) {
        g_string_append_printf(out, "  %-9s ", command->name);
        add_text(out, command->summary, 12);
    }
    g_string_append(out, "\nFlags of every command:\n");
    add_flags(out, smew_common_flags);
    for (const char *const *text = smew_help_paragraphs; *text != NULL; text++)
        add_paragraph(out, *text);
    add_paragraph(out, "See smew help COMMAND for more, and smew --version for the version.");
}

char *smew_help_page(const SmewCommand *command)
{
    GString *out = g_string_new(NULL);
    if (command != NULL)
        add_command(out, command);
    else
        add_overview(out);
    return g_string_free(out, FALSE);
}
