#include "doors/http/route.h"

extern const SmewRoute smew_mcp_routes[];
extern const SmewRoute smew_openbb_routes[];
extern const SmewRoute smew_dashboard_routes[];
extern const SmewRoute smew_console_routes[];

static const SmewRoute *const parts[] = {
    smew_mcp_routes,
    smew_openbb_routes,
    smew_dashboard_routes,
    smew_console_routes,
};

static gboolean matches(const SmewRoute *route, const char *method, const char *path)
{
    size_t fixed = strcspn(route->path, "*");
    if (method != NULL && !g_str_equal(route->method, g_str_equal(method, "HEAD") ? "GET" : method))
        return FALSE;
    return route->path[fixed] ? strncmp(route->path, path, fixed) == 0
                              : g_str_equal(route->path, path);
}

const SmewRoute *smew_route_find(const char *method, const char *path)
{
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        for (const SmewRoute *route = parts[i]; route->path != NULL; route++)
            if (matches(route, method, path))
                return route;
    return NULL;
}
