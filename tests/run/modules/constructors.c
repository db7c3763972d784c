// Constructors and destructors, which run by priority and then in order.
int printf(const char *, ...);

__attribute__((constructor)) static void third(void) { printf("3 "); }
__attribute__((constructor(2000))) static void second(void) { printf("2 "); }
__attribute__((constructor)) static void fourth(void) { printf("4 "); }
__attribute__((constructor(101))) static void first(void) { printf("1 "); }
__attribute__((destructor(101))) static void last(void) { printf("%d\n", 8); }
__attribute__((destructor)) static void seventh(void) { printf("7 "); }
__attribute__((destructor)) static void sixth(void) { printf("6 "); }

int main(void) { printf("5 "); }
