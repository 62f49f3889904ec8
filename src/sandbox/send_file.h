/* send_file.h: handing the host a file that a job made. */
#pragma once
#include <glib.h>

/* Sends the file's bytes ahead of the reply, and removes it. FALSE leaves the cause in errno. */
gboolean smew_job_send_file(const char *path);
