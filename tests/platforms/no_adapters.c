/* Stands in for the part of tests/interface/all_names that needs OpenMP, pthreadpool and DLPack. */
#include "interface/all_names/all_names.h"

void use_adapters(void)
{
}
