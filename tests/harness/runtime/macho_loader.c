/* Runs a Mach-O executable for AArch64 on Linux, in the place of Apple's loader and C library.

   It maps the segments at another address than the linker's, follows the chains of fixups, and finds each import
   among the stand-ins below or else in glibc, libgcc and libstdc++. Then it runs the constructors and `main`. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { SYMBOLS = 0x2, SEGMENT = 0x19, ENTRY = 0x80000028, FIXUPS = 0x80000034 };
enum { DESTRUCTORS = 10, THREAD_DATA = 17, THREAD_ZEROS = 18, CONSTRUCTOR_OFFSETS = 22 };
enum { HEADER_SIZE = 32, NO_CHAIN = 0xFFFF, IMAGE_ROOM = 1 << 28, THREAD_ROOM = 1 << 16 };

struct command { uint32_t kind, size; };
struct symbols { struct command command; uint32_t start, count, names, names_size; };
struct symbol { uint32_t name; uint8_t type, section; uint16_t description; uint64_t value; };
struct section { char name[16], segment[16]; uint64_t address, size; uint32_t offset, align, unused[2], flags, rest[3]; };
struct segment {
  struct command command;
  char name[16];
  uint64_t address, size, offset, file_size;
  uint32_t most_access, access, count, flags;
  struct section sections[];
};
struct fixups { uint32_t version, starts, imports, names, import_count, import_format; };
struct chains { uint32_t size; uint16_t page_size, format; uint64_t offset; uint32_t unused; uint16_t count, starts[]; };

static char *file, *image;  /* The latter is where the first segment has gone. */
static uint64_t linked_at;
static struct symbols *symbols;
static char *thread_start, *thread_end;

static void fail(const char *what, const char *name) {
  fprintf(stderr, "loader: %s %s\n", what, name);
  exit(99);
}

static char *loaded(uint64_t address) { return image + (address - linked_at); }

/* Thread-local variables. Apple's thunk may overwrite only x0, x16 and x17, and this one overwrites all three. */

void *thread_address(uint64_t *record) {
  static __thread _Alignas(64) char copy[THREAD_ROOM];
  static __thread int is_filled;
  if (!is_filled++) memcpy(copy, thread_start, thread_end - thread_start);
  is_filled = 1;
  return copy + record[2];
}

void thread_thunk(void);
asm(".text\n"
    "thread_thunk:\n"
    ".irp n, 1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,18,30\n str x\\n, [sp, #-16]!\n .endr\n"
    ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
    " str q\\n, [sp, #-16]!\n .endr\n"
    "bl thread_address\n"
    ".irp n, 31,30,29,28,27,26,25,24,23,22,21,20,19,18,17,16,15,14,13,12,11,10,9,8,7,6,5,4,3,2,1,0\n"
    " ldr q\\n, [sp], #16\n .endr\n"
    ".irp n, 30,18,15,14,13,12,11,10,9,8,7,6,5,4,3,2,1\n ldr x\\n, [sp], #16\n .endr\n"
    "mov x16, #-1\n mov x17, #-1\n ret\n");

/* Apple's `va_list` is a pointer to the stack. glibc's does the same once its registers count as used up. */

#define LIST_AT(stack) ((va_list){.__stack = (stack)})
#define REST LIST_AT(__builtin_dwarf_cfa())

static int apple_printf(const char *format) { return vprintf(format, REST); }
static int apple_fprintf(FILE *to, const char *format) { return vfprintf(to, format, REST); }
static int apple_sprintf(char *to, const char *format) { return vsprintf(to, format, REST); }
static int apple_snprintf(char *to, size_t room, const char *format) { return vsnprintf(to, room, format, REST); }
static int apple_sscanf(const char *from, const char *format) { return vsscanf(from, format, REST); }
static int apple_vprintf(const char *format, char *list) { return vprintf(format, LIST_AT(list)); }
static int apple_vfprintf(FILE *to, const char *format, char *list) { return vfprintf(to, format, LIST_AT(list)); }
static int apple_vsnprintf(char *to, size_t room, const char *format, char *list) {
  return vsnprintf(to, room, format, LIST_AT(list));
}

static void fill_with_pattern(char *to, const char *pattern, size_t size) {
  for (size_t at = 0; at < size; at++) to[at] = pattern[at % 16];
}

static _Complex double sine_and_cosine(double x) { return __builtin_complex(sin(x), cos(x)); }
static _Complex float float_sine_and_cosine(float x) { return __builtin_complex(sinf(x), cosf(x)); }

int __cxa_thread_atexit_impl(void (*)(void *), void *, void *);
static void at_thread_exit(void (*function)(void *), void *object) { __cxa_thread_atexit_impl(function, object, &file); }

static const struct { const char *name; void *address; } STAND_INS[] = {
    {"printf", apple_printf}, {"fprintf", apple_fprintf}, {"sprintf", apple_sprintf}, {"snprintf", apple_snprintf},
    {"__isoc99_sscanf", apple_sscanf}, {"vprintf", apple_vprintf}, {"vfprintf", apple_vfprintf},
    {"vsnprintf", apple_vsnprintf}, {"memset_pattern16", fill_with_pattern}, {"__exp10", exp10}, {"__exp10f", exp10f},
    {"__sincos_stret", sine_and_cosine}, {"__sincosf_stret", float_sine_and_cosine}, {"atexit", atexit},
    {"_tlv_bootstrap", thread_thunk}, {"_tlv_atexit", at_thread_exit},
};

/* Binding. */

static uint64_t find(const char *name, int may_be_missing) {
  struct symbol *table = (struct symbol *)(file + symbols->start);
  for (uint32_t n = 0; n < symbols->count; n++)  /* A weak definition is bound by its name too. */
    if (table[n].section && table[n].type < 0x20 && !strcmp(file + symbols->names + table[n].name, name))
      return (uint64_t)loaded(table[n].value);
  for (size_t n = 0; n < sizeof STAND_INS / sizeof *STAND_INS; n++)
    if (!strcmp(STAND_INS[n].name, name + 1)) return (uint64_t)STAND_INS[n].address;
  void *found = dlsym(RTLD_DEFAULT, name + 1);
  if (!found && !may_be_missing) fail("nothing defines", name);
  return (uint64_t)found;
}

/* The three formats have no addend, one of four bytes, and wider fields with one of eight. */
static uint64_t import(struct fixups *fixups, uint32_t number) {
  char *imports = (char *)fixups + fixups->imports, *names = (char *)fixups + fixups->names;
  if (fixups->import_format == 3) {
    uint64_t *entry = (uint64_t *)imports + 2 * number;
    return find(names + (entry[0] >> 32), entry[0] >> 16 & 1) + entry[1];
  }
  uint32_t *entry = (uint32_t *)imports + fixups->import_format * number;
  return find(names + (entry[0] >> 9), entry[0] >> 8 & 1) + (fixups->import_format == 2 ? (int32_t)entry[1] : 0);
}

static void follow_chain(struct fixups *fixups, char *place) {
  for (uint64_t step = 1; step; place += 4 * step) {
    uint64_t link, value;
    memcpy(&link, place, sizeof link);
    if (link >> 63)
      value = import(fixups, link & 0xFFFFFF) + (link >> 24 & 0xFF);
    else
      value = (uint64_t)loaded(link & 0xFFFFFFFFF) | (link >> 36 & 0xFF) << 56;
    memcpy(place, &value, sizeof value);
    step = link >> 51 & 0xFFF;
  }
}

static void fix_up(struct fixups *fixups) {
  uint32_t *segments = (uint32_t *)((char *)fixups + fixups->starts);  /* Their count, and where each has its chains. */
  for (uint32_t n = 1; n <= segments[0]; n++) {
    struct chains *chains = (struct chains *)((char *)segments + segments[n]);
    for (int page = 0; segments[n] && page < chains->count; page++)
      if (chains->starts[page] != NO_CHAIN)
        follow_chain(fixups, image + chains->offset + page * chains->page_size + chains->starts[page]);
  }
}

/* Loading. */

#define EACH_COMMAND(each)                                                                       \
  for (struct command *each = (struct command *)(file + HEADER_SIZE);                            \
       (char *)each < file + HEADER_SIZE + ((uint32_t *)file)[5]; each = (void *)((char *)each + each->size))

static void map(struct segment *segment) {
  if (!strcmp(segment->name, "__PAGEZERO")) return;
  if (!strcmp(segment->name, "__TEXT")) linked_at = segment->address;
  memcpy(loaded(segment->address), file + segment->offset, segment->file_size);
  for (struct section *each = segment->sections; each < segment->sections + segment->count; each++) {
    uint8_t type = each->flags;
    if (type == THREAD_DATA || type == THREAD_ZEROS) {
      thread_start = thread_start ?: loaded(each->address);
      thread_end = loaded(each->address) + each->size;
    }
  }
}

void __register_frame(void *);

/* libgcc's unwinder reads DWARF's entries, up to the zeros that follow them. It knows nothing of compact unwinding. */
static void start(struct segment *segment, int stage) {
  for (struct section *each = segment->sections; each < segment->sections + segment->count; each++) {
    uint8_t type = each->flags;
    char *contents = loaded(each->address);
    if (stage == 0 && !strncmp(each->name, "__eh_frame", sizeof each->name) && each->size) __register_frame(contents);
    for (uint64_t at = 0; stage == 0 && type == DESTRUCTORS && at < each->size; at += 8)
      atexit(*(void (**)(void))(contents + at));
    for (uint64_t at = 0; stage == 1 && type == CONSTRUCTOR_OFFSETS && at < each->size; at += 4)
      ((void (*)(void))(image + *(uint32_t *)(contents + at)))();
  }
  if (stage == 0 && segment->address >= linked_at) mprotect(loaded(segment->address), segment->size, segment->access);
}

int main(int count, char **arguments) {
  FILE *input = fopen(arguments[1], "rb");
  if (!input) fail("cannot open", arguments[1]);
  file = mmap(0, IMAGE_ROOM, PROT_READ, MAP_PRIVATE, fileno(input), 0);
  image = mmap(0, IMAGE_ROOM, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  int (*entry)(int, char **) = 0;
  EACH_COMMAND(each) {
    if (each->kind == SEGMENT) map((struct segment *)each);
    if (each->kind == SYMBOLS) symbols = (struct symbols *)each;
    if (each->kind == ENTRY) entry = (void *)(image + *(uint64_t *)(each + 1));
  }
  if (thread_end - thread_start > THREAD_ROOM) fail("too many thread-local variables in", arguments[1]);
  EACH_COMMAND(each) if (each->kind == FIXUPS) fix_up((struct fixups *)(file + *(uint32_t *)(each + 1)));
  for (int stage = 0; stage < 2; stage++)
    EACH_COMMAND(each) if (each->kind == SEGMENT) start((struct segment *)each, stage);
  exit(entry(count - 1, arguments + 1));
}
