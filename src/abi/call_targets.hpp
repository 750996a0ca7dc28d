// What a file offers to calls through pointers and to virtual calls, and what its own code needs for them.
//
// On a device, a function pointer or an object's table pointer holds the host's address, so that objects
// and pointers mean the same everywhere. Device code compares it with the addresses that it could be.
#pragma once

#include <cstdint>
#include <set>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace falx {

enum class lookup_kind : uint8_t {
  function_pointer, // by `signature`
  member_pointer,   // by `signature`, among the virtual functions
  virtual_function, // at `offset` from an address point of the class
  table_offset,     // the number at `offset` from an address point
  cast,             // from the class to the other one
};

// A way in which code finds something from an address.
struct lookup {
  lookup_kind kind = lookup_kind::function_pointer;
  std::string signature;
  uint64_t class_key = 0;
  int64_t offset = 0;
  uint64_t other_key = 0;

  auto operator<=>(const lookup &) const = default;
};

// Of a function and all that it calls by name. The numbers are positions in its image's lists.
struct call_needs {
  std::set<uint32_t> targets;
  std::set<lookup> lookups;
  std::set<uint32_t> constants;

  bool empty() const { return targets.empty() && lookups.empty(); }
  void add(const call_needs &more);
  bool operator==(const call_needs &) const = default;
};

// A place in a virtual table that an object may point to, if it is of that class or derived from it.
struct address_point {
  int64_t offset = 0;
  uint64_t class_key = 0;

  auto operator<=>(const address_point &) const = default;
};

struct table_word {
  static constexpr uint32_t no_function = UINT32_MAX;
  int64_t number = 0;
  uint32_t function = no_function; // a position in the same list of targets

  bool operator==(const table_word &) const = default;
};

inline constexpr int64_t table_word_bytes = 8;
// From an address point. Only a class with virtual bases has words before it.
inline constexpr int64_t offset_to_top = -2 * table_word_bytes;

// A table's own class comes first in a list of these, and each other one after the class that it is a base
// of.
struct base_class {
  uint64_t key = 0;
  uint32_t owner = 0; // the position of that class
  int64_t offset =
      0; // within it. For a virtual base, that of the word with its offset, from the address point.
  bool is_virtual = false;
  bool is_public = true;
  bool is_elsewhere = false; // only the file with its own table knows its bases
};

// How far a dynamic_cast moves an object that has the address point.
struct cast_result {
  static constexpr int64_t null = INT64_MIN;
  uint64_t from = 0, to = 0;
  int64_t point = 0;
  int64_t distance = 0;

  bool operator==(const cast_result &) const = default;
};

// A function or a virtual table, as one file knows it.
struct call_target {
  std::string name;         // the host's symbol
  bool is_local = false;    // other files mean something else by that name
  bool is_defined = false;  // or else another file may define it
  bool has_address = false; // in the image's host addresses
  bool is_table = false;

  std::string signature; // LLVM's type of a function
  bool uses_doubles = false;
  call_needs needs;

  std::set<address_point> points;
  std::vector<table_word> words;
  std::vector<base_class> classes;

  // Null if the table has none there.
  const table_word *word_at(int64_t offset) const {
    const int64_t index = offset / table_word_bytes;
    return offset >= 0 && index < std::ssize(words) ? &words[index] : nullptr;
  }
};

// In an image's bitcode, a target's function and the variable that stands for its address have its name, one
// of these, and the image's salt.
inline constexpr char function_suffix[] = ".falx.function.";
inline constexpr char address_suffix[] = ".falx.address.";

// A target as all of a kernel's files know it.
struct linked_target {
  std::string function;               // the symbol of a function's definition, if it has one
  std::vector<std::string> callees;   // the symbols by which files call it
  std::vector<std::string> addresses; // the symbols of its address
  uint64_t offset = 0;                // of that address in the argument block, or 0
  bool uses_doubles = false;
  std::set<address_point> points;
  std::vector<table_word> words; // with only the functions that the kernel could call
  std::vector<cast_result> casts;

  bool operator==(const linked_target &) const = default;
};

struct damaged_image : std::runtime_error {
  explicit damaged_image(const std::string &why)
      : runtime_error("the kernel image is damaged (" + why + "). Rebuild the program.") {}
};

// Only a kernel with such calls reads these lists, so an image stores its own as bytes.
std::string write_call_targets(const std::vector<call_target> &targets);
// Throws damaged_image.
std::vector<call_target> read_call_targets(std::string_view bytes);

} // namespace falx
