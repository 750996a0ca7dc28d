// <string.h> and <ctype.h> in the "C" locale, and what wide string views need of <wchar.h>.
#include "devicelib/library_function.hpp"

namespace {

int as_byte(char letter) { return static_cast<unsigned char>(letter); }
bool is_between(int letter, int first, int last) { return letter >= first && letter <= last; }
int lowered(int letter) { return is_between(letter, 'A', 'Z') ? letter + ('a' - 'A') : letter; }

template <class Map> int compare(const char *left, const char *right, size_t most, Map map) {
  for (size_t i = 0; i < most; ++i) {
    if (const int difference = map(as_byte(left[i])) - map(as_byte(right[i]))) return difference;
    if (!left[i]) break;
  }
  return 0;
}

template <class Letter> size_t length_of(const Letter *text, size_t most = SIZE_MAX) {
  size_t length = 0;
  while (length < most && text[length]) ++length;
  return length;
}

// Returns the end of the copy.
char *copy(char *to, const char *from, size_t most) {
  for (; most > 0 && *from; --most) *to++ = *from++;
  return to;
}

char *terminate(char *end) {
  *end = 0;
  return end;
}

// The letter, or else the end.
char *find(const char *text, int letter) {
  while (*text && *text != static_cast<char>(letter)) ++text;
  return const_cast<char *>(text);
}

size_t span(const char *text, const char *letters, bool are_wanted) {
  size_t length = 0;
  while (text[length] && (*find(letters, text[length]) != 0) == are_wanted) ++length;
  return length;
}

} // namespace

FALX_LIBRARY size_t strnlen(const char *text, size_t most) { return length_of(text, most); }

FALX_LIBRARY int strncmp(const char *left, const char *right, size_t most) {
  return compare(left, right, most, [](int letter) { return letter; });
}
FALX_LIBRARY int strcmp(const char *left, const char *right) { return strncmp(left, right, SIZE_MAX); }
FALX_LIBRARY int strcoll(const char *left, const char *right) { return strcmp(left, right); }
FALX_LIBRARY int strncasecmp(const char *left, const char *right, size_t most) {
  return compare(left, right, most, [](int letter) { return lowered(letter); });
}
FALX_LIBRARY int strcasecmp(const char *left, const char *right) {
  return strncasecmp(left, right, SIZE_MAX);
}

FALX_LIBRARY char *stpcpy(char *to, const char *from) { return terminate(copy(to, from, SIZE_MAX)); }
FALX_LIBRARY char *strcpy(char *to, const char *from) {
  stpcpy(to, from);
  return to;
}
FALX_LIBRARY char *stpncpy(char *to, const char *from, size_t size) {
  char *end = copy(to, from, size);
  for (char *rest = end; rest != to + size; ++rest) *rest = 0;
  return end;
}
FALX_LIBRARY char *strncpy(char *to, const char *from, size_t size) {
  stpncpy(to, from, size);
  return to;
}
FALX_LIBRARY char *strncat(char *to, const char *from, size_t most) {
  terminate(copy(to + length_of(to), from, most));
  return to;
}
FALX_LIBRARY char *strcat(char *to, const char *from) { return strncat(to, from, SIZE_MAX); }
FALX_LIBRARY size_t strxfrm(char *to, const char *from, size_t size) {
  const size_t length = length_of(from);
  if (length < size) stpcpy(to, from);
  return length;
}

FALX_LIBRARY char *strchr(const char *text, int letter) {
  char *found = find(text, letter);
  return *found == static_cast<char>(letter) ? found : nullptr;
}
FALX_LIBRARY void *memrchr(const void *bytes, int value, size_t size) {
  auto *all = static_cast<char *>(const_cast<void *>(bytes));
  while (size-- > 0)
    if (all[size] == static_cast<char>(value)) return all + size;
  return nullptr;
}
FALX_LIBRARY char *strrchr(const char *text, int letter) {
  return static_cast<char *>(memrchr(text, letter, length_of(text) + 1));
}
FALX_LIBRARY char *strstr(const char *text, const char *part) {
  for (const size_t length = length_of(part); strncmp(text, part, length) != 0; ++text)
    if (!*text) return nullptr;
  return const_cast<char *>(text);
}
FALX_LIBRARY size_t strspn(const char *text, const char *letters) { return span(text, letters, true); }
FALX_LIBRARY size_t strcspn(const char *text, const char *letters) { return span(text, letters, false); }
FALX_LIBRARY char *strpbrk(const char *text, const char *letters) {
  text += strcspn(text, letters);
  return *text ? const_cast<char *>(text) : nullptr;
}
FALX_LIBRARY char *strtok_r(char *text, const char *separators, char **rest) {
  if (!text) text = *rest;
  text += strspn(text, separators);
  char *end = text + strcspn(text, separators);
  *rest = *end ? terminate(end) + 1 : end;
  return end == text ? nullptr : text;
}

FALX_LIBRARY void *mempcpy(void *to, const void *from, size_t size) {
  return static_cast<char *>(__builtin_memcpy(to, from, size)) + size;
}
FALX_LIBRARY void *memccpy(void *to, const void *from, int last, size_t size) {
  auto *next = static_cast<char *>(to);
  for (const auto *letter = static_cast<const char *>(from); size-- > 0; ++letter) {
    *next++ = *letter;
    if (*letter == static_cast<char>(last)) return next;
  }
  return nullptr;
}

FALX_LIBRARY size_t wcslen(const wchar_t *text) { return length_of(text); }
FALX_LIBRARY int wmemcmp(const wchar_t *left, const wchar_t *right, size_t size) {
  for (size_t i = 0; i < size; ++i)
    if (left[i] != right[i]) return left[i] < right[i] ? -1 : 1;
  return 0;
}
FALX_LIBRARY wchar_t *wmemchr(const wchar_t *text, wchar_t letter, size_t size) {
  for (size_t i = 0; i < size; ++i)
    if (text[i] == letter) return const_cast<wchar_t *>(text + i);
  return nullptr;
}
FALX_LIBRARY wchar_t *wmemmove(wchar_t *to, const wchar_t *from, size_t size) {
  return static_cast<wchar_t *>(__builtin_memmove(to, from, size * sizeof(wchar_t)));
}
FALX_LIBRARY wchar_t *wmemcpy(wchar_t *to, const wchar_t *from, size_t size) {
  return static_cast<wchar_t *>(__builtin_memcpy(to, from, size * sizeof(wchar_t)));
}
FALX_LIBRARY wchar_t *wmemset(wchar_t *to, wchar_t letter, size_t size) {
  for (size_t i = 0; i < size; ++i) to[i] = letter;
  return to;
}

// A class that is true gives glibc's bit for it, so that a kernel computes what the host does.
FALX_LIBRARY int isupper(int letter) { return is_between(letter, 'A', 'Z') ? 0x100 : 0; }
FALX_LIBRARY int islower(int letter) { return is_between(letter, 'a', 'z') ? 0x200 : 0; }
FALX_LIBRARY int isalpha(int letter) { return islower(lowered(letter)) ? 0x400 : 0; }
// Compilers expand this one to 0 or 1.
FALX_LIBRARY int isdigit(int letter) { return is_between(letter, '0', '9'); }
FALX_LIBRARY int isxdigit(int letter) {
  return isdigit(letter) || is_between(lowered(letter), 'a', 'f') ? 0x1000 : 0;
}
FALX_LIBRARY int isspace(int letter) { return letter == ' ' || is_between(letter, '\t', '\r') ? 0x2000 : 0; }
FALX_LIBRARY int isprint(int letter) { return is_between(letter, ' ', '~') ? 0x4000 : 0; }
FALX_LIBRARY int isgraph(int letter) { return is_between(letter, '!', '~') ? 0x8000 : 0; }
FALX_LIBRARY int isblank(int letter) { return letter == ' ' || letter == '\t'; }
FALX_LIBRARY int iscntrl(int letter) { return is_between(letter, 0, 31) || letter == 127 ? 2 : 0; }
FALX_LIBRARY int isalnum(int letter) { return isalpha(letter) || isdigit(letter) ? 8 : 0; }
FALX_LIBRARY int ispunct(int letter) { return isgraph(letter) && !isalnum(letter) ? 4 : 0; }
FALX_LIBRARY int isascii(int letter) { return is_between(letter, 0, 127); }
FALX_LIBRARY int tolower(int letter) { return lowered(letter); }
FALX_LIBRARY int toupper(int letter) { return islower(letter) ? letter - ('a' - 'A') : letter; }
