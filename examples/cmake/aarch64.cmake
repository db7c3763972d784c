# Linux on AArch64, with Debian's cross libraries. The tests run under QEMU.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER pyllc-cc --target=aarch64-linux-gnu)
set(CMAKE_CXX_COMPILER pyllc-c++ --target=aarch64-linux-gnu)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L /usr/aarch64-linux-gnu)
