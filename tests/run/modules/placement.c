// Whatever chooses a section: heat, names, pragmas, `used` and `retain`.
int printf(const char *, ...);

#define IN(name) __attribute__((section(name), noinline))
#define DATA_IN(name) __attribute__((section(name)))

__attribute__((hot, noinline)) int often(int n) { return n + 1; }
__attribute__((cold, noinline)) int seldom(int n) { return n + 2; }
__attribute__((cold)) IN(".text.mine") int seldom_and_named(int n) { return n + 3; }
IN("code") int in_code(int n) { return n + 4; }
IN(".iram1.7") int in_ram(int n) { return n + 5; }
IN(".init.text") int at_start(int n) { return n + 6; }

DATA_IN("list") int first = 1;
DATA_IN("list") int second;
DATA_IN("constants") const int constant = 2;
DATA_IN("pointers") int *const address = &first;
DATA_IN("words") const char word[] = "word";
DATA_IN(".bss.mine") int zero;
DATA_IN(".sbss") int small_zero;
DATA_IN(".noinit") int untouched;
DATA_IN(".data.mine") int three = 3;
DATA_IN(".data.rel.ro.mine") int *const other_address = &second;
DATA_IN(".rodata.mine") const int four = 4;
DATA_IN(".database") const int not_data = 5;
DATA_IN(".note.mine") const struct { int name_size, size, type; char name[4]; } note = {4, 0, 1, "own"};

__attribute__((used)) static int kept = 6;
__attribute__((used, retain)) static int retained = 7;
__attribute__((used, retain)) static const char retained_text[] = "retained";
__attribute__((used, retain)) static void retained_function(void) {}
__attribute__((used, retain)) DATA_IN("list") static int retained_in_list = 8;

#pragma clang section text = "own_text" data = "own_data" bss = "own_bss" rodata = "own_rodata" relro = "own_relro"
int pragma_data = 9, pragma_zero;
const int pragma_constant = 10;
int *const pragma_address = &pragma_data;
__attribute__((noinline)) int pragma_function(int n) { return n + pragma_zero; }
#pragma clang section text = "" data = "" bss = "" rodata = "" relro = ""

extern int __start_list[], __stop_list[];

int main(int argc, char **argv) {
  int sum = 0;
  for (int *each = __start_list; each < __stop_list; each++)
    sum += *each;
  printf("%d %d\n", sum, pragma_function(at_start(in_ram(in_code(seldom_and_named(seldom(often(argc))))))));
}
