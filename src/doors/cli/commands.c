#include "doors/cli/command.h"

extern const SmewCommand smew_command_query;
extern const SmewCommand smew_command_shell;
extern const SmewCommand smew_command_sources;
extern const SmewCommand smew_command_schema;
extern const SmewCommand smew_command_search;
extern const SmewCommand smew_command_peek;
extern const SmewCommand smew_command_profile;
extern const SmewCommand smew_command_chart;
extern const SmewCommand smew_command_export;
extern const SmewCommand smew_command_report;
extern const SmewCommand smew_command_ask;
extern const SmewCommand smew_command_mcp;
extern const SmewCommand smew_command_serve;
extern const SmewCommand smew_command_call;
extern const SmewCommand smew_command_eval;
extern const SmewCommand smew_command_doctor;
extern const SmewCommand smew_command_adopt;
extern const SmewCommand smew_command_cache;

static const SmewCommand *const commands[] = {
    &smew_command_query,  &smew_command_shell,  &smew_command_sources, &smew_command_schema,
    &smew_command_search, &smew_command_peek,   &smew_command_profile, &smew_command_chart,
    &smew_command_export, &smew_command_report, &smew_command_ask,     &smew_command_mcp,
    &smew_command_serve,  &smew_command_call,   &smew_command_eval,    &smew_command_doctor,
    &smew_command_adopt,  &smew_command_cache,
};

const SmewFlag smew_common_flags[] = {
    {.name = "data-dir",
     .value = "DIR",
     .repeats = TRUE,
     .help = "Grant a folder without connecting it."},
    {.name = "write-dir",
     .value = "DIR",
     .repeats = TRUE,
     .help = "Grant a folder for run_sql's write_to."},
    {.name = "read",
     .value = "KEY=VALUE",
     .repeats = TRUE,
     .help = "Read every table with this key of tables.ini, such as date_order=dmy."},
    {.name = "set",
     .value = "KEY=VALUE",
     .repeats = TRUE,
     .help = "Override a setting for this run."},
    {.name = "quiet",
     .letter = 'q',
     .help = "Leave out the notes that only say how files were read."},
    {.name = "help", .letter = 'h', .help = "Show the command's help."},
    {0},
};

const SmewCommand *smew_command_at(size_t index)
{
    return index < G_N_ELEMENTS(commands) ? commands[index] : NULL;
}
