#include "draw-worker/png.h"

#include "draw-worker/font.h"
#include "os/library.h"
#include <fontconfig/fontconfig.h>
#include <libpng16/png.h>
#include <librsvg/rsvg.h>
#include <math.h>

#define MAX_SIDE 8000.0
#define MAX_PIXELS 16e6

/* librsvg's headers do not bring Pango's. NULL has it list the fonts anew. */
void pango_cairo_font_map_set_default(void *font_map);

/* librsvg brings cairo, GObject, libpng, Pango and fontconfig with it. */
#define EACH_FUNCTION(apply)                                                                       \
    apply(rsvg_handle_new_from_data) apply(rsvg_handle_get_intrinsic_size_in_pixels)               \
        apply(rsvg_handle_render_document) apply(g_object_unref) apply(cairo_create)               \
            apply(cairo_image_surface_create_for_data) apply(cairo_destroy)                        \
                apply(cairo_surface_destroy) apply(png_image_write_to_memory)                      \
                    apply(FcConfigAppFontAddDir) apply(pango_cairo_font_map_set_default)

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

/* A bundle has a font and font settings of its own. It turns to the system's fonts only for letters
 * that its own lacks: their cache may be another version's, and then each one must be opened. */
static void choose_fonts(const char *svg)
{
    static gboolean has_all;
    g_autofree char *settings = smew_files_private("fonts/fonts.conf");
    if (has_all || !g_file_test(settings, G_FILE_TEST_EXISTS))
        return;
    g_setenv("FONTCONFIG_FILE", settings, FALSE);
    if (smew_font_covers(svg))
        return;
    lib.FcConfigAppFontAddDir(NULL, (const FcChar8 *)"/usr/share/fonts");
    lib.FcConfigAppFontAddDir(NULL, (const FcChar8 *)"/usr/local/share/fonts");
    lib.pango_cairo_font_map_set_default(NULL);
    has_all = TRUE;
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
    choose_fonts(job->svg);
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
