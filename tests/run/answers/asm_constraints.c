// The forms of constraint that clang makes of GCC's. Each statement leaves its operands as they are.
// ANSWER 1 ON aarch64 esp8266 esp32
struct pair { short low, high; };
struct large { int words[5]; };
int in_memory = 5;
char narrow = 3;
volatile long long wide = 0x500000002;
struct pair pair = {1, 2};
struct large large = {{1, 2, 3, 4, 5}};

int answer(void) {
  int copy, other;
  long long value = wide;
  float real = 1.5f;
  __asm__ volatile("" : "+g"(in_memory));
  __asm__ volatile("" : "+rm"(narrow));
  __asm__ volatile("" : "+m"(large));
  __asm__ volatile("" : "+r,m"(in_memory) : : "memory");
  __asm__ volatile("" : "+m,r"(in_memory) : : "memory");
  __asm__ volatile("" : "+g"(value));
  __asm__ volatile("" : "+r"(pair), "+r"(real));
  __asm__ volatile("" : "=g"(copy) : "0"(in_memory));
  __asm__ volatile("" : "=&r"(other) : "0"(7), "X"(value), "g"(&large), "ri"(9), "p"(&narrow));
  __asm__ volatile("" : : "r,m"(large.words[1]));
  return in_memory == 5 && narrow == 3 && value == 0x500000002 && pair.high == 2 && real == 1.5f && copy == 5 &&
         other == 7 && large.words[4] == 5;
}
