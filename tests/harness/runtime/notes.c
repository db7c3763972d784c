/* Prints what the second module of debugging/annotated.py tells it. */
#include <stdio.h>

void note(int number, const unsigned char *bytes, int size) {
  printf("note %d ", number);
  for (int at = 0; at < size; at++) printf("%02x", bytes[at]);
  printf("\n");
}
