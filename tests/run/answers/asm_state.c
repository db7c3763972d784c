// Inline assembly changes the flags, or the shift amount, between two uses and does not say so.
// ANSWER 42 ON aarch64 esp8266 esp32
#ifdef __aarch64__
__attribute__((noinline)) long twice(long x, long y, long n) {
  long first = x < y ? n : 5;
  __asm__("cmp xzr, xzr\n add %0, %0, #38" : "+r"(first));
  return x < y ? first : 7;
}
#else
__attribute__((noinline)) unsigned twice(unsigned x, unsigned y, unsigned n) {
  unsigned first = x >> n;
  __asm__("ssai 1\n src %0, %0, %0" : "+r"(first));
  return first + (y >> n);
}
#endif
volatile int four = 4;
int answer(void) { return twice(0x40, 0x280, four); }
