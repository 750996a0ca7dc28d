#include "frontend/token_rewriting.hpp"

#include "frontend/annotations.hpp"

#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/StringSwitch.h>

namespace falx::frontend {
namespace {

using namespace clang;

// They are marked as seen before, so they do not come back here.
void inject(Preprocessor &source, ArrayRef<StringRef> words, SourceLocation location) {
  auto tokens = std::make_unique<Token[]>(words.size());
  for (const auto &[position, word] : llvm::enumerate(words)) {
    Token &token = tokens[position];
    token.startToken();
    token.setKind(llvm::StringSwitch<tok::TokenKind>(word)
                      .Case(",", tok::comma)
                      .Case("|", tok::pipe)
                      .Case("::", tok::coloncolon)
                      .Case("(", tok::l_paren)
                      .Case(")", tok::r_paren)
                      .StartsWith("\"", tok::string_literal)
                      .Default(tok::identifier));
    source.CreateString(word, token, location, location);
    if (token.isNot(tok::identifier)) continue;
    token.setIdentifierInfo(source.getIdentifierInfo(word));
    token.setKind(token.getIdentifierInfo()->getTokenID());
  }
  source.EnterTokenStream(std::move(tokens), words.size(), true, true);
}

// Turns `sycl::NAME(...)` in an attribute list into `sycl::NAME("PREFIX:NAME",
// ::sycl::detail::attributes::NAME(...))`.
class attribute_rewriter {
public:
  explicit attribute_rewriter(Preprocessor &source) : source_(source) {}

  void operator()(const Token &token) {
    if (token.is(tok::l_square) && previous_ == tok::l_square && !in_list_) {
      in_list_ = true;
      scope_ = common_scope_ = name_ = "";
    } else if (in_list_) {
      watch_list(token);
    }
    previous_ = token.getKind();
  }

private:
  void watch_list(const Token &token) {
    if (token.isOneOf(tok::l_paren, tok::l_square, tok::l_brace)) {
      if (depth_++ == 0 && is_kernel_attribute()) open_call(token.getLocation());
    } else if (token.isOneOf(tok::r_paren, tok::r_square, tok::r_brace)) {
      in_list_ = depth_ > 0;
      if (in_list_ && --depth_ == 0 && std::exchange(in_call_, false))
        inject(source_, {")"}, token.getLocation());
    } else if (depth_ == 0) {
      if (token.is(tok::colon)) common_scope_ = name_;
      if (token.is(tok::coloncolon)) scope_ = name_;
      if (token.is(tok::comma)) scope_ = "";
      name_ = token.is(tok::identifier) ? token.getIdentifierInfo()->getName() : "";
    }
  }

  bool is_kernel_attribute() const {
    const StringRef scope = scope_.empty() ? common_scope_ : scope_;
    return scope == "intel" ? name_ == "reqd_sub_group_size"
                            : scope == "sycl" && llvm::is_contained(attribute_names, name_);
  }

  void open_call(SourceLocation location) {
    const std::string label = ("\"" + attribute_prefix + name_ + "\"").str();
    const StringRef words[] = {label, ",",          "::", "sycl", "::", "detail",
                               "::",  "attributes", "::", name_,  "("};
    in_call_ = true;
    inject(source_, words, location);
  }

  Preprocessor &source_;
  tok::TokenKind previous_ = tok::unknown;
  bool in_list_ = false;
  unsigned depth_ = 0;
  bool in_call_ = false;
  StringRef name_, scope_, common_scope_;
};

// `get_native_mem` gives a pointer for `backend::cuda`, and a CUdeviceptr for DPC++'s `ext_oneapi_cuda`. The
// two are one value, so this adds `| ::sycl::detail::as_address` to the second.
class native_memory_rewriter {
public:
  explicit native_memory_rewriter(Preprocessor &source)
      : source_(source), function_(source.getIdentifierInfo("get_native_mem")),
        backend_(source.getIdentifierInfo("ext_oneapi_cuda")) {}

  void operator()(const Token &token) {
    const IdentifierInfo *name = token.is(tok::identifier) ? token.getIdentifierInfo() : nullptr;
    if (in_argument_ && name == backend_)
      inject(source_, {"|", "::", "sycl", "::", "detail", "::", "as_address"}, token.getLocation());
    in_argument_ = in_argument_ ? name || token.is(tok::coloncolon) : after_function_ && token.is(tok::less);
    after_function_ = name == function_;
  }

private:
  Preprocessor &source_;
  const IdentifierInfo *function_, *backend_;
  bool after_function_ = false;
  bool in_argument_ = false;
};

} // namespace

void rewrite_tokens(Preprocessor &source) {
  source.setTokenWatcher([attributes = attribute_rewriter(source),
                          native_memory = native_memory_rewriter(source)](const Token &token) mutable {
    attributes(token);
    native_memory(token);
  });
}

} // namespace falx::frontend
