/* All that lib/smew/smew-program.so exports. */
#include "doors/cli/cli.h"

__attribute__((visibility("default"))) int smew_run(int count, char **words)
{
    return smew_cli_main(count, words);
}
