/* Reads records from standard input, calls the function that each one names on it, and writes it out again. */
long __sys(long number, long a, long b, long c, long d);
enum { READ = 12, WRITE = 13 };

struct record {
  void (*run)(struct record *);
  unsigned callers_sp, words[14];
} record __attribute__((aligned(16)));

int main(void) {
  while (__sys(READ, 0, (long)&record, sizeof record, 0) == sizeof record) {
    __asm__ volatile("mov %0, a1" : "=r"(record.callers_sp));
    record.run(&record);
    __sys(WRITE, 1, (long)&record, sizeof record, 0);
  }
  return 0;
}
