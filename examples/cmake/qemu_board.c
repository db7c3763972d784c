/* What a board's SDK and ROM would supply. qemu-xtensa runs the program as one of Linux. */
#include <unistd.h>

enum { WRITE = 13, EXIT = 118 };

int main(void);

static long system_call(long number, long first, long second, long third) {
  register long a2 __asm__("a2") = number, a6 __asm__("a6") = first;
  register long a3 __asm__("a3") = second, a4 __asm__("a4") = third;
  __asm__ volatile("syscall" : "+r"(a2) : "r"(a6), "r"(a3), "r"(a4) : "memory");
  return a2;
}

ssize_t write(int file, const void *data, size_t size) { return system_call(WRITE, file, (long)data, size); }

/* The core cannot divide, and libgcc leaves this routine to the ROM. */
int __divsi3(int dividend, int divisor) {
  unsigned rest = dividend < 0 ? -(unsigned)dividend : dividend;
  unsigned step = divisor < 0 ? -(unsigned)divisor : divisor;
  unsigned quotient = 0;
  for (int bit = 31; bit >= 0; bit--) {
    if (rest >> bit >= step) {
      rest -= step << bit;
      quotient |= 1u << bit;
    }
  }
  return (dividend < 0) == (divisor < 0) ? quotient : -quotient;
}

void _start(void) { system_call(EXIT, main(), 0, 0); }
