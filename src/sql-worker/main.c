#include "sql-worker/program.h"

int main(void)
{
    return smew_program_main(smew_worker_program());
}
