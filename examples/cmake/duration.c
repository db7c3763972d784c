/* `div` returns a small struct. On Xtensa it comes from a library that GCC has built, and so in registers. */
#include "duration.h"

#include <stdlib.h>

static void write_digits(int number, char *text) {
  div_t digits = div(number, 10);
  text[0] = '0' + digits.quot;
  text[1] = '0' + digits.rem;
}

void write_duration(int seconds, char *text) {
  div_t minutes = div(seconds, 60), hours = div(minutes.quot, 60);
  write_digits(hours.quot, text);
  write_digits(hours.rem, text + 3);
  write_digits(minutes.rem, text + 6);
  text[2] = text[5] = ':';
}
