# AArch64 with no operating system: the library alone, against picolibc.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)

# Debian builds its picolibc for the Linux compiler, which must be told that there is no Linux:
# neither its macros nor the run-time support that chooses atomic instructions.
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_C_FLAGS_INIT "--specs=picolibc.specs -U__linux__ -U__unix__ -mno-outline-atomics -fno-pie")
