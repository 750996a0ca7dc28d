#include "abi/json.hpp"

void nlohmann::adl_serializer<falx::aspect_set>::to_json(json &stored, const falx::aspect_set &aspects) {
  stored = json::array();
  for (size_t number = 0; number < aspects.size(); ++number)
    if (aspects[number]) stored.push_back(number);
}

// No device has the last one, which stands for any that is beyond the set.
void nlohmann::adl_serializer<falx::aspect_set>::from_json(const json &stored, falx::aspect_set &aspects) {
  aspects = stored.is_array() ? 0 : stored.get<uint64_t>();
  if (stored.is_array())
    for (const size_t number : stored) aspects.set(std::min(number, aspects.size() - 1));
}

namespace falx {
namespace {

using nlohmann::json;

// The parser recurses, and has no limit of its own. It also casts any floating-point number to a field's
// integer.
struct form_check final : json::json_sax_t {
  static constexpr int deepest = 16;

  bool start_object(size_t) override { return ++depth <= deepest; }
  bool start_array(size_t) override { return ++depth <= deepest; }
  bool end_object() override { return depth-- > 0; }
  bool end_array() override { return depth-- > 0; }
  bool parse_error(size_t, const std::string &, const json::exception &) override { return false; }

  bool null() override { return true; }
  bool boolean(bool) override { return true; }
  bool number_integer(number_integer_t) override { return true; }
  bool number_unsigned(number_unsigned_t) override { return true; }
  bool number_float(number_float_t, const string_t &) override {
    has_fraction = true;
    return false;
  }
  bool string(string_t &) override { return true; }
  bool binary(binary_t &) override { return true; }
  bool key(string_t &) override { return true; }

  int depth = 0;
  bool has_fraction = false;
};

} // namespace

json decode(std::string_view bytes) {
  form_check check;
  json::sax_parse(bytes, &check, json::input_format_t::cbor);
  if (check.depth > form_check::deepest)
    throw json::other_error::create(501, "it is nested too deeply", nullptr);
  if (check.has_fraction) throw json::other_error::create(501, "it has a floating-point number", nullptr);
  return json::from_cbor(bytes);
}

} // namespace falx
