/* New files on a file system with no unnamed file, no link and no rename that keeps off another
 * file, as on many FUSE mounts. These definitions take the place of the C library's. */
#undef _FORTIFY_SOURCE
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include "host/tools/outfile.h"
#include "os/files.h"
#include <cmocka.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

static int refuse(int cause)
{
    errno = cause;
    return -1;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
int openat(int folder, const char *name, int flags, ...)
{
    return (flags & O_TMPFILE) == O_TMPFILE ? refuse(EOPNOTSUPP)
                                            : (int)syscall(SYS_openat, folder, name, flags, 0600);
}

int linkat(G_GNUC_UNUSED int from_folder, G_GNUC_UNUSED const char *from, G_GNUC_UNUSED int folder,
           G_GNUC_UNUSED const char *name, G_GNUC_UNUSED int flags)
{
    return refuse(ENOSYS);
}

int renameat2(G_GNUC_UNUSED int from_folder, G_GNUC_UNUSED const char *from,
              G_GNUC_UNUSED int folder, G_GNUC_UNUSED const char *name,
              G_GNUC_UNUSED unsigned flags)
{
    return refuse(EINVAL);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

static gboolean add(int folder, const char *text)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(SmewOutfile) outfile = smew_outfile_new(folder, "out", &error);
    gboolean added = outfile != NULL && smew_outfile_write(text, strlen(text), outfile, &error) &&
                     smew_outfile_add(outfile, "out", &error);
    assert_null(error);
    return added;
}

static void a_new_file_gets_its_name_and_takes_no_other_s(G_GNUC_UNUSED void **state)
{
    g_autofree char *path = g_dir_make_tmp("smew-outfile-XXXXXX", NULL);
    g_auto(SmewFd) folder = open(path, O_PATH | O_DIRECTORY);
    assert_true(add(folder, "first"));
    assert_false(add(folder, "second"));

    g_autofree char *file = g_build_filename(path, "out", NULL), *text = NULL;
    assert_true(g_file_get_contents(file, &text, NULL, NULL));
    assert_string_equal(text, "first");
    assert_int_equal(unlink(file), 0);
    assert_int_equal(rmdir(path), 0); /* no draft is left */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_file_gets_its_name_and_takes_no_other_s),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
