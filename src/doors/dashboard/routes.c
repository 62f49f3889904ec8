/* The example dashboard's files, from lib/smew/dashboard. They hold no data and need no token. */
#include "base/error.h"
#include "doors/http/route.h"
#include "os/files.h"

/* The engine's worker gets this too, so it can reach nothing but this server. */
static const char policy[] =
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

static const struct {
    const char *suffix, *type;
} types[] = {
    {".html", "text/html; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".wasm", "application/wasm"},
};

/* NULL for a name that cannot be one of the folder's files. */
static const char *type_of(const char *name)
{
    for (size_t i = 0; strchr(name, '/') == NULL && i < G_N_ELEMENTS(types); i++)
        if (g_str_has_suffix(name, types[i].suffix))
            return types[i].type;
    return NULL;
}

static void send_file(SmewExchange *exchange)
{
    const char *rest = smew_http_rest(exchange);
    const char *name = *rest != '\0' ? rest : "index.html";
    const char *type = type_of(name);
    g_autofree char *folder = smew_files_private("dashboard");
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GMappedFile) file = type != NULL ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    if (file == NULL) {
        g_autoptr(GError) error = NULL;
        smew_fail(&error, SMEW_ERROR_SOURCE_UNKNOWN, "%s",
                  g_file_test(folder, G_FILE_TEST_IS_DIR)
                      ? "The example dashboard has no such file."
                      : "The packages of smew leave out the example dashboard, which takes 34 MB. "
                        "Build smew from source to get it. The console is at /.");
        smew_http_send_error(exchange, error);
        return;
    }
    /* The bundler names all but the entry points NAME-DIGEST, so those never change. */
    if (strchr(name, '-') != NULL)
        smew_http_add_header(exchange, "Cache-Control", "max-age=31536000, immutable");
    smew_http_add_header(exchange, "Content-Security-Policy", policy);
    smew_http_send(exchange, 200, type, g_mapped_file_get_contents(file),
                   g_mapped_file_get_length(file));
}

const SmewRoute smew_dashboard_routes[] = {
    {.method = "GET", .path = "/dashboard", .handle = send_file, .is_public = TRUE},
    {.method = "GET", .path = "/dashboard/*", .handle = send_file, .is_public = TRUE},
    {0},
};
