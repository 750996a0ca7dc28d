// Environment variables that turn a feature on or off.
#pragma once

namespace falx::runtime {

// True if the variable is unset. A value that means neither on nor off is an error.
bool switched_on(const char *variable);

// Set by `falx check`, to a file that gets a line for each finding.
inline constexpr char findings_variable[] = "FALX_CHECK";

bool is_checked();

} // namespace falx::runtime
