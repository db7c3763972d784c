#include <stdio.h>

struct record { unsigned start, steps; };

static unsigned next(unsigned value) {
  if (value == 52)
    puts("nearly there");
  return value % 2 ? 3 * value + 1 : value / 2;
}

__attribute__((noinline)) struct record climb(unsigned start) {
  struct record record = {start, 0};
  for (unsigned value = start; value != 1; value = next(value))
    record.steps++;
  return record;
}

int main(void) {
  printf("%u steps\n", climb(7).steps);
}
