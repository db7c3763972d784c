/* A merge sort and a heap sort of small structs, which are passed and returned by value, and a binary search. */
#include "common.h"

enum { COUNT = 1500 };
typedef struct { int32_t key; int16_t row, column; } Item;
typedef struct { Item *items; int count; } Span;

__attribute__((noinline)) int before(Item a, Item b) { return a.key != b.key ? a.key < b.key : a.row < b.row; }

__attribute__((noinline)) Span part(Span whole, int from, int to) { return (Span){whole.items + from, to - from}; }

__attribute__((noinline)) void merge(Span left, Span right, Item *out) {
  int i = 0, j = 0;
  while (i < left.count && j < right.count)
    *out++ = before(right.items[j], left.items[i]) ? right.items[j++] : left.items[i++];
  while (i < left.count) *out++ = left.items[i++];
  while (j < right.count) *out++ = right.items[j++];
}

void merge_sort(Span all, Item *spare) {
  if (all.count < 2) return;
  Span left = part(all, 0, all.count / 2), right = part(all, all.count / 2, all.count);
  merge_sort(left, spare), merge_sort(right, spare), merge(left, right, spare);
  for (int i = 0; i < all.count; i++) all.items[i] = spare[i];
}

static void sift(Item *heap, int at, int count) {
  Item moved = heap[at];
  for (int child; (child = 2 * at + 1) < count; at = child) {
    child += child + 1 < count && heap[child].key < heap[child + 1].key;
    if (heap[child].key <= moved.key) break;
    heap[at] = heap[child];
  }
  heap[at] = moved;
}

void heap_sort(Span all) {
  for (int at = all.count / 2; at--;) sift(all.items, at, all.count);
  while (--all.count > 0) {
    Item top = all.items[0];
    all.items[0] = all.items[all.count], all.items[all.count] = top;
    sift(all.items, 0, all.count);
  }
}

__attribute__((noinline)) int rank(Span all, int32_t key) {
  int low = 0, high = all.count;
  while (low < high) {
    int middle = (low + high) / 2;
    if (all.items[middle].key < key) low = middle + 1;
    else high = middle;
  }
  return low;
}

int main(void) {
  static Item items[COUNT], spare[COUNT];
  Span all = {items, COUNT};
  for (int pass = 0; pass < 4; pass++) {
    for (int i = 0; i < COUNT; i++) items[i].key = random_next() % 5000, items[i].row = i;
    if (pass % 2) heap_sort(all);
    else merge_sort(all, spare);
    for (int i = 0; i < COUNT; i++) items[i].column = rank(all, i * 3);
    report("sorted", items, sizeof items);
  }
  return 0;
}
