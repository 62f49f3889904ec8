/* cli.h: the program, from its command line to its exit status. */
#pragma once

int smew_cli_main(int count, char **words);
