#include "sql-worker/read/text/decode.h"

#include "base/notes.h"
#include "sandbox/job.h"
#include "sql-worker/read/held.h"
#include "sql-worker/read/text/encoding.h"
#include <errno.h>
#include <sys/stat.h>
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

static gint64 most_unpacked(gint64 packed)
{
    return MAX((gint64)FREE_UNPACKED_MB << 20, packed * MAX_UNPACKED_RATIO);
}

gboolean smew_decode_check_unpacked(gint64 packed, gint64 unpacked, GError **error)
{
    return unpacked <= most_unpacked(packed) ||
           smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE,
                     "It unpacks to more than %d MB and more than %d times its size, which is the "
                     "limit. Unpack it first.",
                     FREE_UNPACKED_MB, MAX_UNPACKED_RATIO);
}

static gboolean unpack(SmewExtent *text, SmewSpool *spool, gint64 limit, GError **error)
{
    gint64 packed = text->end;
    const char *problem = NULL;
    gboolean unpacked = FALSE, is_gzip = starts_with(text, "\x1f\x8b", 2);
    limit = limit > 0 ? limit : most_unpacked(packed) + 1;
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
    return unpacked && smew_decode_check_unpacked(packed, text->end - text->start, error);
}

static gboolean convert(SmewDecoder *decoder, const char *encoding, GError **error)
{
    SmewExtent *text = &decoder->text;
    gint64 limit = decoder->limit > 0 ? decoder->limit : G_MAXINT64;
    GIConv converter = g_iconv_open("UTF-8", encoding);
    if ((gintptr)converter == -1)
        return smew_fail(error, SMEW_ERROR_INPUT,
                         "There is no encoding \"%s\". `iconv --list` prints the names.", encoding);
    const char *problem = NULL;
    gint64 start = text->start;
    gboolean converted = pump(text, iconv_step, converter, decoder->spool, limit, &problem, error);
    decoder->is_cut |= text->end - text->start >= limit;
    decoder->is_known = TRUE;
    g_iconv_close(converter);
    if (problem != NULL)
        smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE,
                  "It is not %s text: %s at byte %" G_GINT64_FORMAT ". Name its encoding with the "
                  "reading key `encoding`.",
                  encoding, problem, text->start - start + 1);
    return converted;
}

SmewDecoder smew_decoder_of(const SmewInputFile *file, const char *encoding, SmewSpool *spool)
{
    /* If it cannot be opened, reading a byte of it will say why. */
    g_auto(SmewHeld) held = smew_file_hold(file, NULL);
    struct stat status = {.st_size = 1};
    fstat(file->fd, &status);
    gboolean is_growing = file->size > 0 && file->size < status.st_size;
    return (SmewDecoder){.text = {.file = file, .end = is_growing ? file->size : status.st_size},
                         .encoding = encoding,
                         .spool = spool,
                         .is_growing = is_growing};
}

gboolean smew_decode_open(SmewDecoder *decoder, GError **error)
{
    /* Unpacking goes further, so that converting does not meet half a character at its end. */
    gint64 limit = decoder->limit * 8;
    const SmewSpool *before = decoder->text.spool;
    if (!unpack(&decoder->text, decoder->spool, limit, error))
        return FALSE;
    decoder->is_cut = limit > 0 && decoder->text.spool != before &&
                      decoder->text.end - decoder->text.start >= limit;
    const char *marked = smew_encoding_take_mark(&decoder->text);
    decoder->encoding = marked ? marked : decoder->encoding;
    return decoder->encoding == NULL || g_ascii_strcasecmp(decoder->encoding, "UTF-8") == 0 ||
           convert(decoder, decoder->encoding, error);
}

gboolean smew_decode_again(SmewDecoder *decoder, GError **error)
{
    /* Text that claims to be UTF-8 is converted too, to learn where it fails. */
    if (decoder->encoding != NULL)
        return convert(decoder, decoder->encoding, error);
    SmewDecoder tried = *decoder;
    if (decoder->claimed != NULL && convert(&tried, smew_encoding_meant(decoder->claimed), NULL)) {
        *decoder = tried;
        return TRUE;
    }
    g_autofree char *guess = smew_encoding_guess(&decoder->text, error);
    g_strlcpy(decoder->guess, guess ? guess : "", sizeof decoder->guess);
    return guess != NULL && convert(decoder, guess, error);
}

gboolean smew_decode_all(SmewDecoder *decoder, GError **error)
{
    if (!smew_decode_open(decoder, error))
        return FALSE;
    const SmewExtent *text = &decoder->text;
    g_autofree char *block = g_malloc(STEP_BYTES);
    for (gint64 at = text->start; at < text->end && !decoder->is_known;) {
        size_t length = MIN(STEP_BYTES, text->end - at);
        if (!smew_extent_read(text, at, block, length, error))
            return FALSE;
        /* The last character may go on in the next block. */
        if (length == STEP_BYTES)
            for (length--; length > STEP_BYTES - 4 && (block[length] & 0xC0) == 0x80;)
                length--;
        if (!smew_decode_is_utf8(block, length))
            return smew_decode_again(decoder, error);
        at += (gint64)length;
    }
    decoder->is_known = TRUE;
    return TRUE;
}

void smew_decode_note(const SmewDecoder *decoder, const char *subject, json_object *notes)
{
    if (decoder->guess[0] != '\0')
        smew_notes_add(
            notes, "encoding",
            "%s is not UTF-8, so it was read as %s. If letters look wrong, set encoding.", subject,
            decoder->guess);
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
