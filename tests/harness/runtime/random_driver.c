/* Calls each random function on each round's memory, and prints a line with a hash of what it left there.
   With shows_memory, the line also holds all of that memory. See random_ir/dialects.py for the tables. */
#include <stdint.h>
#include <stdio.h>

enum { WORDS = 128 };
extern void (*const functions[])(uint32_t *memory, int round);
extern const int function_count, round_count, shows_memory;
extern const uint32_t memories[][WORDS];

int main(void) {
  static _Alignas(64) uint32_t memory[WORDS];
  for (int n = 0; n < function_count; n++) {
    uint32_t hash = 0;
    for (int round = 0; round < round_count; round++) {
      for (int at = 0; at < WORDS; at++) ((volatile uint32_t *)memory)[at] = memories[round][at];
      functions[n](memory, round);
      for (int at = 0; at < WORDS; at++) {
        hash = (hash ^ memory[at]) * 0x9e3779b1u, hash ^= hash >> 15;
        if (shows_memory) printf("%lx ", (unsigned long)memory[at]);
      }
    }
    printf("%lx\n", (unsigned long)hash);
    fflush(stdout);
  }
  return 0;
}
