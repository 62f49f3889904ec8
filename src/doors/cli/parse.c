#include "doors/cli/parse.h"

#include "base/text.h"

#include <sys/stat.h>

G_DEFINE_QUARK(smew_usage_error, smew_usage_error)

gboolean smew_fail_usage(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(SMEW_USAGE_ERROR, 0, format, arguments));
    va_end(arguments);
    return FALSE;
}

static const char *nearest_of(const char *wanted, const GPtrArray *names)
{
    g_autoptr(GPtrArray) nearest = smew_text_nearest(wanted, names, 1);
    return nearest->pdata[0];
}

const SmewCommand *smew_command_find(const char *name, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    const SmewCommand *command = NULL;
    for (size_t i = 0; (command = smew_command_at(i)) != NULL; i++) {
        if (g_str_equal(command->name, name))
            return command;
        g_ptr_array_add(names, (gpointer)command->name);
    }
    if (name[0] == '-')
        smew_fail_usage(error, "The command comes first, and flags such as %s after it.", name);
    else
        smew_fail_usage(error, "There is no command \"%s\". The nearest is %s.", name,
                        strchr(name, ' ') ? "query" : nearest_of(name, names));
    return NULL;
}

GPtrArray *smew_command_flags(const SmewCommand *command)
{
    GPtrArray *flags = g_ptr_array_new();
    for (const SmewFlag *flag = command->flags; flag != NULL && flag->name != NULL; flag++)
        g_ptr_array_add(flags, (gpointer)flag);
    for (const SmewFlag *flag = smew_common_flags; flag->name != NULL; flag++)
        g_ptr_array_add(flags, (gpointer)flag);
    return flags;
}

/* SQL may begin with a "-- comment", which no flag does. */
static gboolean is_flag(const char *word)
{
    return word[0] == '-' && word[1] != '\0' &&
           !(word[1] == '-' && g_ascii_isspace(word[strcspn(word, "= \t\r\n")]));
}

/* `attached` gets the value in --name=VALUE or -xVALUE. */
static const SmewFlag *find_flag(const SmewCommand *command, const char *word,
                                 const char **attached, GError **error)
{
    gboolean is_long = word[1] == '-';
    size_t length = is_long ? strcspn(word, "=") : 2;
    g_autofree char *name = g_strndup(word + 1 + is_long, length - 1 - is_long);
    g_autoptr(GPtrArray) flags = smew_command_flags(command);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    *attached = word[length] ? word + length + is_long : NULL;
    for (guint i = 0; i < flags->len; i++) {
        const SmewFlag *flag = flags->pdata[i];
        if (is_long ? g_str_equal(flag->name, name) : flag->letter == name[0])
            return flag;
        g_ptr_array_add(names, (gpointer)flag->name);
    }
    smew_fail_usage(error, "%s has no flag %s. The nearest is --%s.", command->name, word,
                    nearest_of(is_long ? name : word + 1, names));
    return NULL;
}

static gboolean add_value(SmewRun *run, const SmewFlag *flag, const char *value, GError **error)
{
    if (flag->choices != NULL && !g_strv_contains(flag->choices, value)) {
        g_autofree char *choices = g_strjoinv(", ", (char **)flag->choices);
        return smew_fail_usage(error, "--%s is one of %s, not \"%s\".", flag->name, choices, value);
    }
    if (flag->value != NULL && *value == '\0')
        return smew_fail_usage(error, "--%s needs a %s.", flag->name, flag->value);
    json_object *values = smew_json_get(run->flags, flag->name);
    if (values == NULL)
        values = smew_json_set(run->flags, flag->name, json_object_new_array());
    /* Not smew_json_push_text(): a path keeps its bytes. */
    smew_json_push(values, json_object_new_string(value));
    return TRUE;
}

/* Leaves `*at` on the last word that it used. */
static gboolean take_flag(SmewRun *run, char ***at, GError **error)
{
    const char *value = NULL;
    const SmewFlag *flag = find_flag(run->command, **at, &value, error);
    if (flag == NULL)
        return FALSE;
    if (flag->value == NULL && value != NULL)
        return smew_fail_usage(error, "--%s takes no value.", flag->name);
    if (flag->value != NULL && value == NULL && (*at)[1] != NULL)
        value = *++*at;
    return add_value(run, flag, value ? value : "", error);
}

static gboolean is_named_pipe(const char *word)
{
    struct stat status;
    return stat(word, &status) == 0 && S_ISFIFO(status.st_mode);
}

static gboolean is_path_for_sql(const char *operand, const char *word)
{
    return g_str_equal(operand, "SQL") && !g_str_equal(word, "-") && strchr(word, ' ') == NULL &&
           g_file_test(word, G_FILE_TEST_EXISTS);
}

static gboolean reads_standard_input(const SmewRun *run)
{
    for (size_t i = 0; i < SMEW_MAX_OPERANDS; i++)
        if (g_strcmp0(run->operands[i], "-") == 0)
            return TRUE;
    return run->command->reads_input;
}

static gboolean take_operand(SmewRun *run, const char *word, GPtrArray *paths, GError **error)
{
    for (size_t i = 0; i < SMEW_MAX_OPERANDS; i++) {
        if (run->command->operands[i] != NULL && run->operands[i] == NULL) {
            run->operands[i] = word;
            return !is_path_for_sql(run->command->operands[i], word) ||
                   smew_fail_usage(error,
                                   "The SQL comes first, and then a PATH such as %s. For SQL in a "
                                   "file, give - and the file as standard input.",
                                   word);
        }
    }
    if (run->command->sources == SMEW_SOURCES_NONE)
        return smew_fail_usage(error, "%s does not take \"%s\".", run->command->name, word);
    if (*word == '\0')
        return smew_fail_usage(error, "A PATH is empty.");
    if (run->command->sources == SMEW_SOURCES_HERE && is_named_pipe(word))
        return smew_fail_usage(
            error, "%s is a pipe. Send it to standard input, and give - as the PATH.", word);
    if (g_str_equal(word, "-") && reads_standard_input(run))
        return smew_fail_usage(
            error, "Standard input cannot hold the data, since %s reads it for something else.",
            run->command->name);
    g_ptr_array_add(paths, (gpointer)word);
    return TRUE;
}

static gboolean check_required(const SmewRun *run, GError **error)
{
    const SmewCommand *command = run->command;
    for (size_t i = 0; i < SMEW_MAX_OPERANDS && command->operands[i] != NULL; i++)
        if (run->operands[i] == NULL && command->operands[i][0] != '[')
            return smew_fail_usage(error, "%s needs its %s.", command->name, command->operands[i]);
    for (const SmewFlag *flag = command->flags; flag != NULL && flag->name != NULL; flag++)
        if (flag->required && smew_run_flag(run, flag->name) == NULL)
            return smew_fail_usage(error, "%s needs --%s %s.", command->name, flag->name,
                                   flag->value);
    return TRUE;
}

gboolean smew_parse_words(SmewRun *run, char **words, GPtrArray *paths, GError **error)
{
    gboolean flags_ended = FALSE;
    for (char **at = words; *at != NULL; at++) {
        if (!flags_ended && g_str_equal(*at, "--"))
            flags_ended = TRUE;
        else if (!(!flags_ended && is_flag(*at) ? take_flag(run, &at, error)
                                                : take_operand(run, *at, paths, error)))
            return FALSE;
    }
    return smew_run_flag(run, "help") != NULL || check_required(run, error);
}
