#include "sql-worker/read/text/decode.h"

#include "sandbox/job.h"
#include <errno.h>
#include <zlib.h>
#include <zstd.h>

enum { STEP_BYTES = 64 * 1024, FREE_UNPACKED_MB = 256, MAX_UNPACKED_RATIO = 200 };

/* One call of a library's streaming decoder. */
typedef struct {
    char *in, *out;
    size_t in_left, out_left;
    gboolean may_end; /* the input may end here */
} Step;

/* Gives what is wrong with the input, or NULL. */
typedef const char *(*StepFunc)(gpointer state, Step *step);

/* Runs `text` through `func`. A fault of the input goes to `problem`, and leaves text->start at
 * it; only other failures set `error`. */
static gboolean pump(SmewExtent *text, StepFunc func, gpointer state, SmewSpool *spool,
                     gint64 limit, const char **problem, GError **error)
{
    g_autofree char *in = g_malloc(STEP_BYTES), *out = g_malloc(STEP_BYTES);
    SmewExtent result = {.spool = spool, .start = smew_spool_size(spool)};
    Step step = {.in = in, .may_end = TRUE};
    for (gint64 offset = text->start; smew_spool_size(spool) - result.start < limit;) {
        if (step.in_left < STEP_BYTES / 16 && offset < text->end) {
            size_t more = MIN((gint64)(STEP_BYTES - step.in_left), text->end - offset);
            step.in = memmove(in, step.in, step.in_left);
            if (!smew_extent_read(text, offset, in + step.in_left, more, error))
                return FALSE;
            offset += (gint64)more;
            step.in_left += more;
            smew_job_progress((double)offset / (double)text->end);
        }
        if (step.in_left == 0 && step.may_end)
            break;
        size_t had = step.in_left;
        step.out = out;
        step.out_left = STEP_BYTES;
        *problem = func(state, &step);
        if (*problem == NULL && step.in_left == had && step.out == out && !step.may_end)
            *problem = "it is cut short";
        if (*problem != NULL) {
            text->start = offset - (gint64)step.in_left;
            return FALSE;
        }
        if (!smew_spool_add(spool, out, step.out - out, error))
            return FALSE;
    }
    result.end = smew_spool_size(spool);
    *text = result;
    return TRUE;
}

static void advance(Step *step, size_t read, size_t written)
{
    step->in += read;
    step->in_left -= read;
    step->out += written;
}

static const char *inflate_step(gpointer state, Step *step)
{
    z_stream *stream = state;
    /* Tapes and some uploaders pad the last member with zeros. */
    if (step->may_end && *step->in == '\0') {
        advance(step, 1, 0);
        return NULL;
    }
    stream->next_in = (Bytef *)step->in;
    stream->avail_in = (uInt)step->in_left;
    stream->next_out = (Bytef *)step->out;
    stream->avail_out = (uInt)step->out_left;
    int status = inflate(stream, Z_NO_FLUSH);
    advance(step, step->in_left - stream->avail_in, step->out_left - stream->avail_out);
    step->may_end = status == Z_STREAM_END;
    if (step->may_end)
        status = inflateReset(stream);
    return status == Z_OK || status == Z_BUF_ERROR ? NULL
           : stream->msg                           ? stream->msg
                                                   : zError(status);
}

static const char *zstd_step(gpointer state, Step *step)
{
    ZSTD_inBuffer in = {step->in, step->in_left, 0};
    ZSTD_outBuffer out = {step->out, step->out_left, 0};
    size_t status = ZSTD_decompressStream(state, &out, &in);
    advance(step, in.pos, out.pos);
    step->may_end = status == 0;
    return ZSTD_isError(status) ? ZSTD_getErrorName(status) : NULL;
}

static const char *iconv_step(gpointer state, Step *step)
{
    gsize status = g_iconv(state, &step->in, &step->in_left, &step->out, &step->out_left);
    step->may_end = status != (gsize)-1;
    return !step->may_end && errno == EILSEQ ? "a byte is no character" : NULL;
}

static gboolean starts_with(const SmewExtent *text, const char *magic, size_t length)
{
    char first[4];
    return text->end - text->start >= (gint64)length &&
           smew_extent_read(text, text->start, first, length, NULL) &&
           memcmp(first, magic, length) == 0;
}

gboolean smew_decode_unpack(SmewExtent *text, SmewSpool *spool, gint64 limit, GError **error)
{
    gint64 most = MAX((gint64)FREE_UNPACKED_MB << 20, text->end * MAX_UNPACKED_RATIO);
    const char *problem = NULL;
    gboolean unpacked = FALSE, is_gzip = starts_with(text, "\x1f\x8b", 2);
    limit = limit > 0 ? limit : most + 1;
    if (is_gzip) {
        z_stream stream = {0};
        if (inflateInit2(&stream, MAX_WBITS + 16) != Z_OK)
            g_error("out of memory");
        unpacked = pump(text, inflate_step, &stream, spool, limit, &problem, error);
        inflateEnd(&stream);
    } else if (starts_with(text, "\x28\xb5\x2f\xfd", 4) ||
               starts_with(text, "\x50\x2a\x4d\x18", 4)) {
        ZSTD_DCtx *context = ZSTD_createDCtx();
        if (context == NULL)
            g_error("out of memory");
        unpacked = pump(text, zstd_step, context, spool, limit, &problem, error);
        ZSTD_freeDCtx(context);
    } else {
        return TRUE;
    }
    if (problem != NULL)
        return smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE,
                         "Its %s data is damaged: %s. Get a new copy of the file.",
                         is_gzip ? "gzip" : "zstd", problem);
    if (unpacked && text->end - text->start > most)
        return smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE,
                         "It unpacks to more than %d MB and more than %d times its size, which is "
                         "the limit. Unpack it first.",
                         FREE_UNPACKED_MB, MAX_UNPACKED_RATIO);
    return unpacked;
}

const char *smew_decode_take_mark(SmewExtent *text)
{
    static const struct {
        const char *bytes, *encoding;
        size_t length;
    } marks[] = {
        {"\xef\xbb\xbf", "UTF-8", 3},    {"\xff\xfe\0\0", "UTF-32LE", 4},
        {"\0\0\xfe\xff", "UTF-32BE", 4}, {"\xff\xfe", "UTF-16LE", 2},
        {"\xfe\xff", "UTF-16BE", 2},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++) {
        if (starts_with(text, marks[i].bytes, marks[i].length)) {
            text->start += (gint64)marks[i].length;
            return marks[i].encoding;
        }
    }
    return NULL;
}

gboolean smew_decode_convert(SmewExtent *text, const char *encoding, SmewSpool *spool, gint64 limit,
                             GError **error)
{
    GIConv converter = g_iconv_open("UTF-8", encoding);
    if ((gintptr)converter == -1)
        return smew_fail(error, SMEW_ERROR_INPUT,
                         "There is no encoding \"%s\". `iconv --list` prints the names.", encoding);
    const char *problem = NULL;
    gint64 start = text->start;
    gboolean converted =
        pump(text, iconv_step, converter, spool, limit > 0 ? limit : G_MAXINT64, &problem, error);
    g_iconv_close(converter);
    if (problem != NULL)
        smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE,
                  "It is not %s text: %s at byte %" G_GINT64_FORMAT ". Name its encoding with the "
                  "reading key `encoding`.",
                  encoding, problem, text->start - start + 1);
    return converted;
}

gboolean smew_decode_is_utf8(const char *text, size_t length)
{
    for (const char *at = text, *end = text + length; at < end;) {
        guint64 words[4];
        for (; end - at >= (ptrdiff_t)sizeof words; at += sizeof words) {
            memcpy(words, at, sizeof words);
            if ((words[0] | words[1] | words[2] | words[3]) & 0x8080808080808080)
                break;
        }
        while (at < end && (guchar)*at < 0x80)
            at++;
        /* No character crosses the edge of a run of high bytes. */
        const char *run = at;
        while (at < end && (guchar)*at >= 0x80)
            at++;
        if (!g_utf8_validate_len(run, at - run, NULL))
            return FALSE;
    }
    return TRUE;
}
