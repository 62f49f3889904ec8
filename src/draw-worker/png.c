#include "draw-worker/png.h"

#include "os/library.h"
#include <libpng16/png.h>
#include <librsvg/rsvg.h>
#include <math.h>

#define MAX_SIDE 8000.0
#define MAX_PIXELS 16e6

/* librsvg brings cairo, GObject and libpng with it. */
#define EACH_FUNCTION(apply)                                                                       \
    apply(rsvg_handle_new_from_data) apply(rsvg_handle_get_intrinsic_size_in_pixels)               \
        apply(rsvg_handle_render_document) apply(g_object_unref) apply(cairo_create)               \
            apply(cairo_image_surface_create_for_data) apply(cairo_destroy)                        \
                apply(cairo_surface_destroy) apply(png_image_write_to_memory)

static struct {
    EACH_FUNCTION(SMEW_LIBRARY_MEMBER)
} lib;

static gboolean load(GError **error)
{
    static gboolean found;
    found =
        found || smew_library_load("librsvg-2.so.2", EACH_FUNCTION(SMEW_LIBRARY_NAME), &lib, error);
    if (!found)
        g_prefix_error(error, "Use SVG, or install librsvg 2.52 or later, which a PNG needs: ");
    return found;
}

/* Paints on white, so that no pixel is translucent and cairo's bytes can be written as they are. */
static guint8 *paint(RsvgHandle *svg, int width, int height, GError **error)
{
    size_t size = (size_t)width * height * 4;
    g_autofree guint8 *pixels = memset(g_malloc(size), 0xff, size);
    cairo_surface_t *surface = lib.cairo_image_surface_create_for_data(pixels, CAIRO_FORMAT_ARGB32,
                                                                       width, height, width * 4);
    cairo_t *cairo = lib.cairo_create(surface);
    RsvgRectangle whole = {.width = width, .height = height};
    gboolean painted = lib.rsvg_handle_render_document(svg, cairo, &whole, error);
    lib.cairo_destroy(cairo);
    lib.cairo_surface_destroy(surface);
    return painted ? g_steal_pointer(&pixels) : NULL;
}

static gboolean send_png(RsvgHandle *svg, double wanted, GError **error)
{
    double width = 1;
    double height = 1;
    lib.rsvg_handle_get_intrinsic_size_in_pixels(svg, &width, &height);
    double scale =
        fmin(fmin(wanted, MAX_SIDE / fmax(width, height)), sqrt(MAX_PIXELS / (width * height)));
    png_image image = {
        .version = PNG_IMAGE_VERSION,
        .width = (guint32)fmax(1, round(width * scale)),
        .height = (guint32)fmax(1, round(height * scale)),
        .format = G_BYTE_ORDER == G_LITTLE_ENDIAN ? PNG_FORMAT_BGRA : PNG_FORMAT_ARGB,
        .flags = PNG_IMAGE_FLAG_FAST,
    };
    g_autofree guint8 *pixels = paint(svg, (int)image.width, (int)image.height, error);
    if (pixels == NULL)
        return FALSE;
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    g_autofree guint8 *png = g_malloc(size);
    if (!lib.png_image_write_to_memory(&image, png, &size, 0, pixels, 0, NULL))
        return smew_fail(error, SMEW_ERROR_CHART, "%s", image.message);
    smew_job_send(png, size);
    return TRUE;
}

gboolean smew_png_paint(const SmewPngJob *job, G_GNUC_UNUSED SmewNothing *reply, GError **error)
{
    if (!load(error))
        return FALSE;
    g_autoptr(GError) cause = NULL;
    RsvgHandle *svg =
        lib.rsvg_handle_new_from_data((const guint8 *)job->svg, strlen(job->svg), &cause);
    if (svg != NULL) {
        send_png(svg, (double)job->scale, &cause);
        lib.g_object_unref(svg);
    }
    return cause == NULL || smew_fail(error, SMEW_ERROR_CHART,
                                      "The chart could not be made a PNG: %s", cause->message);
}
