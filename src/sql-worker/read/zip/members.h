/* members.h: a zip archive as a folder. Its reader only lists the members; each is then unpacked,
 * and read as any other file is. */
#pragma once
#include "sql-worker/read/reader.h"

/* A descriptor of the unpacked `member` of the archive `fd`, in the scratch folder. It is borrowed,
 * and lasts as long as the worker. -1 on a failure, whose message names `label`. */
int smew_zip_member(int fd, const char *member, const char *label, GError **error);
