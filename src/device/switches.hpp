// Environment variables that turn a feature on or off.
#pragma once

#include <string>

namespace falx {

// Without surrounding spaces and quotes, in lower case.
std::string clean(std::string_view text);

// A value that means neither on nor off is an error.
bool switched_on(const char *variable, bool by_default = true);

} // namespace falx
