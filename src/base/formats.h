/* formats.h: which files smew reads, by their names. */
#pragma once
#include <glib.h>

typedef struct {
    const char *extension;
    const char *kind;         /* the reader's name, and a source's `kind` */
    gboolean has_parts;       /* it holds sheets or tables */
    gboolean is_text;         /* it may be compressed, as NAME.csv.gz or NAME.csv.zst */
    gboolean only_when_named; /* a folder's walk passes over it */
    gboolean is_archive;      /* it is read as a folder */
} SmewFormat;

/* The format of `path`, or NULL. `stem`, if given, gets the file's name without its extensions. */
const SmewFormat *smew_format_of(const char *path, char **stem);

/* ".csv, .tsv, …", owned by the caller. */
char *smew_format_extensions(void);
