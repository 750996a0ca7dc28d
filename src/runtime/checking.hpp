// Whether the program runs under `falx check`.
#pragma once

namespace falx::runtime {

// Set by `falx check`, to a file that gets a line for each finding.
inline constexpr char findings_variable[] = "FALX_CHECK";

bool is_checked();

} // namespace falx::runtime
