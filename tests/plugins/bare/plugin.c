// A plugin with no SDK and no generated bindings: wit/ and the canonical ABI are all that it knows.
// Its extractor gives the page's title. Its stage finds the element whose id is the target.
// It is written against the first version of the interface, and prints through WASI preview 1, as Go's runtime does.

#include <stddef.h>
#include <stdint.h>

#define VERSION "1.0.0"
#define IMPORT(interface, name) __attribute__((import_module("kashsearch:plugin/" interface "@" VERSION), import_name(name)))
#define EXPORT(name) __attribute__((export_name(name)))

typedef struct { const char *bytes; size_t length; } string;
typedef struct { uint32_t node; double confidence; } candidate;
typedef struct { uint8_t is_error; const void *items; size_t count; uint32_t rest_of_fault[2]; } result;

IMPORT("model", "[method]page.title") void page_title(int page, string *title);
IMPORT("model", "[method]page.node-count") uint32_t page_node_count(int page);
IMPORT("model", "[method]page.select")
void page_select(int page, uint32_t start, uint32_t end, const char *selector, size_t length, result *found);
IMPORT("model", "[resource-drop]page") void drop_page(int page);
IMPORT("requests", "[method]lookup.target") void lookup_target(int lookup, string *target);
IMPORT("requests", "[resource-drop]lookup") void drop_lookup(int lookup);
IMPORT("requests", "[resource-drop]extraction") void drop_extraction(int extraction);

__attribute__((import_module("wasi_snapshot_preview1"), import_name("fd_write")))
int write_to(int descriptor, const string *pieces, size_t count, size_t *written);

// An instance serves one call, so nothing is ever freed.
static _Alignas(8) char heap[1 << 16];
static size_t used;

EXPORT("cabi_realloc") void *allocate(void *old, size_t old_size, size_t alignment, size_t size) {
  used = (used + 7) / 8 * 8 + size;
  if (used > sizeof heap) __builtin_trap();
  return heap + used - size;
}

static string between(char before, string text, char after) {
  char *bytes = allocate(0, 0, 1, text.length + 2);
  bytes[0] = before;
  __builtin_memcpy(bytes + 1, text.bytes, text.length);
  bytes[text.length + 1] = after;
  return (string){bytes, text.length + 2};
}

static result answer;

EXPORT("kashsearch:plugin/extractor@" VERSION "#extract") result *extract(int page, int request) {
  string title;
  page_title(page, &title);
  drop_page(page);
  drop_extraction(request);
  string json = between('"', title, '"');
  answer = (result){0, json.bytes, json.length};
  return &answer;
}

EXPORT("kashsearch:plugin/stage@" VERSION "#resolve") result *resolve(int page, int request) {
  static candidate only;
  string target;
  lookup_target(request, &target);
  string selector = between('#', target, ' ');
  result found;
  page_select(page, 0, page_node_count(page), selector.bytes, selector.length, &found);
  answer = (result){0, &only, 0};
  if (!found.is_error && found.count > 0) {
    only = (candidate){*(const uint32_t *)found.items, 0.8};
    answer.count = 1;
  } else if (target.length > 0 && target.bytes[0] == '!') {
    size_t written;
    write_to(1, &target, 1, &written);
    // No SDK lets a plugin name a node that does not exist.
    only = (candidate){page_node_count(page), 1};
    answer.count = 1;
  }
  drop_page(page);
  drop_lookup(request);
  return &answer;
}
