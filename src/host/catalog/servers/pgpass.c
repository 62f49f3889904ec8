#include "host/catalog/servers/pgpass.h"

#include <sys/stat.h>

/* The text up to the next colon, in which a backslash keeps the next character. Owned. */
static char *take_field(const char **at)
{
    GString *field = g_string_new(NULL);
    for (; **at != '\0' && **at != ':'; ++*at)
        g_string_append_c(field, **at == '\\' && (*at)[1] != '\0' ? *++*at : **at);
    *at += **at == ':';
    return g_string_free(field, FALSE);
}

/* A line is host:port:database:user:password, and * fits anything. */
static char *password_in(const char *line, const char *const *wanted)
{
    for (; *wanted != NULL; wanted++) {
        gboolean is_any = g_str_has_prefix(line, "*:");
        g_autofree char *field = take_field(&line);
        if (!is_any && !g_str_equal(field, *wanted))
            return NULL;
    }
    return take_field(&line);
}

char *smew_pgpass_find(const SmewLogin *login)
{
    g_autofree char *usual = g_build_filename(g_get_home_dir(), ".pgpass", NULL), *text = NULL;
    const char *path = g_getenv("PGPASSFILE") ? g_getenv("PGPASSFILE") : usual;
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        (status.st_mode & (S_IRWXG | S_IRWXO)) || !g_file_get_contents(path, &text, NULL, NULL))
        return NULL;
    g_autofree char *port = g_strdup_printf("%ld", login->port);
    const char *host =
        g_str_equal(login->host, SMEW_POSTGRESQL_SOCKETS) ? "localhost" : login->host;
    g_auto(GStrv) lines = g_strsplit_set(text, "\r\n", -1);
    char *password = NULL;
    for (GStrv line = lines; *line != NULL && password == NULL; line++)
        password =
            password_in(*line, (const char *[]){host, port, login->database, login->user, 0});
    return password;
}
