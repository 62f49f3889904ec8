/* completions.c: each shell completes commands, flags, their values, and paths. */
#include "doors/cli/parse.h"
#include "doors/manual/manual.h"

typedef struct {
    const char *path;  /* "FILE", "DIR" or NULL */
    char *words;       /* separated by spaces; NULL for none */
    gboolean are_keys; /* each word ends in "=", and a value follows it */
} Values;

static void values_clear(Values *values)
{
    g_free(values->words);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Values, values_clear)

static Values values_of(const SmewFlag *flag)
{
    if (flag->choices != NULL)
        return (Values){.words = g_strjoinv(" ", (char **)flag->choices)};
    if (g_strcmp0(flag->value, "FILE") == 0 || g_strcmp0(flag->value, "DIR") == 0)
        return (Values){.path = flag->value};
    if (!g_str_equal(flag->name, "set"))
        return (Values){0};
    GString *keys = g_string_new(NULL);
    for (const SmewSetting *setting = smew_settings_table; setting->key != NULL; setting++)
        g_string_append_printf(keys, "%s%s=", keys->len ? " " : "", setting->key);
    return (Values){.words = g_string_free(keys, FALSE), .are_keys = TRUE};
}

/* The word of an operand such as "[clear]", owned; NULL for any other. */
static char *literal_of(const SmewCommand *command)
{
    const char *operand = command->operands[0];
    return operand && *operand == '[' ? g_strndup(operand + 1, strlen(operand) - 2) : NULL;
}

static char *command_names(void)
{
    GString *names = g_string_new(NULL);
    for (size_t i = 0; smew_command_at(i) != NULL; i++)
        g_string_append_printf(names, "%s ", smew_command_at(i)->name);
    return g_string_free(g_string_append(names, "help"), FALSE);
}

static void add_bash_command(GString *out, const SmewCommand *command)
{
    g_autoptr(GPtrArray) flags = smew_command_flags(command);
    g_autoptr(GString) names = g_string_new(NULL);
    g_string_append_printf(out, "    %s)\n        case $before in\n", command->name);
    for (guint i = 0; i < flags->len; i++) {
        const SmewFlag *flag = flags->pdata[i];
        g_auto(Values) values = values_of(flag);
        g_string_append_printf(names, "--%s ", flag->name);
        if (flag->value == NULL)
            continue;
        g_string_append_printf(out, "        --%s", flag->name);
        if (flag->letter)
            g_string_append_printf(out, " | -%c", flag->letter);
        if (values.path != NULL)
            g_string_append_printf(out, ") _smew_paths -%c ;;\n", g_ascii_tolower(*values.path));
        else
            g_string_append_printf(out, ") _smew_words '%s' ;;\n",
                                   values.words ? values.words : "");
    }
    g_autofree char *literal = literal_of(command);
    g_string_append_printf(out, "        *) if [[ $word == -* ]]; then _smew_words '%s'; else ",
                           g_strchomp(names->str));
    if (command->sources != SMEW_SOURCES_NONE)
        g_string_append(out, "_smew_paths -f");
    else
        g_string_append_printf(out, "_smew_words '%s'", literal ? literal : "");
    g_string_append(out, "; fi ;;\n        esac\n        ;;\n");
}

void smew_manual_bash(GString *out)
{
    g_autofree char *names = command_names();
    g_string_append_printf(out,
                           "# shellcheck shell=bash\n"
                           "_smew_words() {\n"
                           "    mapfile -t COMPREPLY < <(compgen -W \"$1\" -- \"$word\")\n"
                           "    [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace\n}\n\n"
                           "_smew_paths() {\n"
                           "    mapfile -t COMPREPLY < <(compgen \"$1\" -- \"$word\")\n"
                           "    compopt -o filenames\n}\n\n"
                           "_smew() {\n"
                           "    local word=$2 before=$3 command=${COMP_WORDS[1]}\n"
                           "    # bash splits --flag=value at the sign.\n"
                           "    [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}\n"
                           "    ((COMP_CWORD > 1)) || command=help\n"
                           "    case $command in\n"
                           "    help) _smew_words '%s' ;;\n",
                           names);
    for (size_t i = 0; smew_command_at(i) != NULL; i++)
        add_bash_command(out, smew_command_at(i));
    g_string_append(out, "    esac\n}\n\ncomplete -F _smew smew\n");
}

static void add_quoted(GString *out, const char *text)
{
    g_autofree char *quoted = g_shell_quote(text);
    g_string_append(out, quoted);
}

static void add_zsh_flag(GString *out, const SmewFlag *flag, const char *spelling, char joiner)
{
    g_auto(Values) values = values_of(flag);
    g_autoptr(GString) spec = g_string_new(flag->help);
    g_string_replace(spec, "]", "\\]", 0);
    g_string_prepend_c(g_string_append_c(spec, ']'), '[');
    if (flag->value != NULL) {
        g_string_append_printf(g_string_prepend_c(spec, joiner), ":%s:", flag->value);
        if (values.path != NULL)
            g_string_append(spec, *values.path == 'D' ? "_files -/" : "_files");
        else if (values.words != NULL)
            g_string_append_printf(spec, values.are_keys ? "{compadd -S '' %s}" : "(%s)",
                                   values.words);
    }
    g_string_prepend(g_string_prepend(spec, spelling), flag->repeats ? "*" : "");
    add_quoted(g_string_append(out, " \\\n        "), spec->str);
}

static void add_zsh_command(GString *out, const SmewCommand *command)
{
    g_autoptr(GPtrArray) flags = smew_command_flags(command);
    g_autofree char *literal = literal_of(command);
    g_string_append_printf(out, "%s)\n    _arguments -S", command->name);
    for (guint i = 0; i < flags->len; i++) {
        const SmewFlag *flag = flags->pdata[i];
        g_autofree char *spelling = g_strconcat("--", flag->name, NULL);
        add_zsh_flag(out, flag, spelling, '=');
        if (flag->letter)
            add_zsh_flag(out, flag, (char[]){'-', flag->letter, '\0'}, '+');
    }
    for (size_t i = 0; i < SMEW_MAX_OPERANDS && command->operands[i] != NULL; i++) {
        const char *operand = command->operands[i];
        if (literal != NULL)
            g_string_append_printf(out, " '::action:(%s)'", literal);
        else
            g_string_append_printf(out, " ':%s:%s'", operand,
                                   g_str_equal(operand, "FILE") ? "_files" : "");
    }
    g_string_append(out, command->sources != SMEW_SOURCES_NONE ? " '*:PATH:_files' ;;\n" : " ;;\n");
}

void smew_manual_zsh(GString *out)
{
    g_string_append(out, "#compdef smew\n\nlocal -a names=(\n");
    for (size_t i = 0; smew_command_at(i) != NULL; i++) {
        g_string_append_printf(out, "    %s:", smew_command_at(i)->name);
        add_quoted(out, smew_command_at(i)->summary);
        g_string_append_c(out, '\n');
    }
    g_string_append(out, "    help:'Show the help of a command.'\n)\n"
                         "if ((CURRENT == 2)) || [[ $words[2] == help ]]; then\n"
                         "    _describe command names\n    return\nfi\n"
                         "shift words\n((CURRENT--))\ncase $words[1] in\n");
    for (size_t i = 0; smew_command_at(i) != NULL; i++)
        add_zsh_command(out, smew_command_at(i));
    g_string_append(out, "esac\n");
}

static void add_fish_command(GString *out, const SmewCommand *command)
{
    g_autoptr(GPtrArray) flags = smew_command_flags(command);
    g_autofree char *literal = literal_of(command);
    g_autofree char *within =
        g_strdup_printf("\ncomplete -c smew -n '__smew_at %s'", command->name);
    g_string_append_printf(out, "\n\ncomplete -c smew -n '__smew_at \"\" help' -f -a %s -d ",
                           command->name);
    add_quoted(out, command->summary);
    if (command->sources == SMEW_SOURCES_NONE)
        g_string_append_printf(out, "%s -f -a '%s'", within, literal ? literal : "");
    for (guint i = 0; i < flags->len; i++) {
        const SmewFlag *flag = flags->pdata[i];
        g_auto(Values) values = values_of(flag);
        g_string_append_printf(out, "%s -l %s", within, flag->name);
        if (flag->letter)
            g_string_append_printf(out, " -s %c", flag->letter);
        if (values.path != NULL)
            g_string_append(out, *values.path == 'D' ? " -x -a '(__fish_complete_directories)'"
                                                     : " -r -F");
        else if (flag->value != NULL)
            g_string_append_printf(out, " -x -a '%s'", values.words ? values.words : "");
        add_quoted(g_string_append(out, " -d "), flag->help);
    }
}

void smew_manual_fish(GString *out)
{
    g_string_append(out, "function __smew_at\n"
                         "    set -l words (commandline -opc)\n"
                         "    contains -- \"$words[2]\" $argv\nend\n\n"
                         "complete -c smew -n '__smew_at \"\"' -f -a help -d 'Show the help of a "
                         "command.'");
    for (size_t i = 0; smew_command_at(i) != NULL; i++)
        add_fish_command(out, smew_command_at(i));
    g_string_append_c(out, '\n');
}
