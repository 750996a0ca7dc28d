// Adds tokens to the program's where a header cannot give its spelling a meaning.
#pragma once

namespace clang {
class Preprocessor;
} // namespace clang

namespace falx::frontend {

void rewrite_tokens(clang::Preprocessor &source);

} // namespace falx::frontend
