#include "runtime/discovery/text_condition.hpp"

#include "device/switches.hpp"
#include "os/regex.hpp"

namespace falx::runtime {
namespace {

// Without backtracking, which can take for ever.
std::regex compile_expression(const std::string &expression) {
  return std::regex(expression,
                    std::regex::ECMAScript | std::regex::icase | std::regex_constants::__polynomial);
}

} // namespace

bool text_condition::matches(const device_facts &facts) const {
  const auto fits = [&](const std::string &value) {
    return is_expression ? std::regex_match(value, compile_expression(text))
                         : clean(value).find(text) != std::string::npos;
  };
  switch (subject) {
  case field::device_name: return fits(facts.name) || (!facts.board_name.empty() && fits(facts.board_name));
  case field::platform_name: return fits(facts.platform.name);
  case field::driver_version: return fits(facts.driver_version);
  case field::platform_version: return fits(facts.platform.version);
  }
  return false;
}

std::string flaw_of_expression(const std::string &expression) try {
  compile_expression(expression);
  return {};
} catch (const std::regex_error &problem) {
  if (problem.code() == std::regex_constants::error_space) return "it is too long, or repeats too often";
  const std::string text = problem.what();
  return text.substr(0, text.find_last_not_of('.') + 1);
}

} // namespace falx::runtime
