// A kernel, with the variants of it that are loaded on each device.
#pragma once

#include "runtime/device.hpp"

namespace falx::runtime {

class kernel {
public:
  kernel(const image &home, const kernel_description &description) : home_(home), description_(description) {}

  const kernel_description &description() const { return description_; }
  // "kernel 'blur' (blur.cpp:41)", for messages.
  std::string label() const;

  // Code that is right when the argument block has the `known` words. It is compiled on first use, with as
  // many of them folded in as the bound on variants allows; the first `essential` are the last to be given
  // up.
  const program &program_for(device &target, std::span<const known_word> known, size_t essential);

private:
  struct variant {
    const device *target;
    std::vector<known_word> known;
    std::unique_ptr<program> code;
  };

  const image &home_;
  const kernel_description &description_;
  std::mutex mutex_;
  std::vector<variant> variants_;
};

} // namespace falx::runtime
