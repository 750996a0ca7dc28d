// std::regex, with a limit that must be the same in every file of a program.
#pragma once

// The matcher recurses over the states, so this bounds its stack.
#define _GLIBCXX_REGEX_STATE_LIMIT 1000 // NOLINT(bugprone-reserved-identifier)
#include <regex>
