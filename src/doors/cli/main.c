#include "doors/cli/cli.h"

int main(int count, char **words)
{
    return smew_cli_main(count, words);
}
