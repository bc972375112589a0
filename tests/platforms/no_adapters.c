/* Stands in for the part of the frozen program that needs OpenMP, pthreadpool and DLPack. */
#include "interface/frozen/frozen.h"

void use_adapters(void)
{
}
