/* Prints the primes below 50, with no C library: qemu-xtensa runs it as a Linux program. */
static long system_call(long number, long first, long second, long third) {
  register long a2 __asm__("a2") = number, a6 __asm__("a6") = first;
  register long a3 __asm__("a3") = second, a4 __asm__("a4") = third;
  __asm__ volatile("syscall" : "+r"(a2) : "r"(a6), "r"(a3), "r"(a4) : "memory");
  return a2;
}

enum { WRITE = 13, EXIT = 118, LIMIT = 50 };
static char composite[LIMIT], line[3 * LIMIT];

void _start(void) {
  char *end = line;
  for (int n = 2; n < LIMIT; n++) {
    if (composite[n]) continue;
    for (int multiple = n * n; multiple < LIMIT; multiple += n) composite[multiple] = 1;
    if (n > 9) *end++ = '0' + n / 10;
    *end++ = '0' + n % 10;
    *end++ = ' ';
  }
  end[-1] = '\n';
  system_call(WRITE, 1, (long)line, end - line);
  system_call(EXIT, 0, 0, 0);
}
