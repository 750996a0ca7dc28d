// A kernel as its image describes it, apart from any device.
#pragma once

#include "runtime/device.hpp"
#include "runtime/programs/images.hpp"

#include <functional>

#include <atomic>

namespace falx::runtime {

struct used_constant {
  const host_address &id; // of the specialization_id, which holds the default value
  uint64_t offset;        // in the argument block
  uint64_t bytes;
  uint64_t variable_bytes; // if `id` is a device_global, whose address is the value
};

struct kernel_arguments : argument_layout {
  std::vector<used_constant> used; // one for each of `constants`
  std::vector<placed_address> addresses;
  std::vector<const image *> images; // that it was laid out for, if it has call targets
  bool has_lookups = false;
};

// Takes the place of executor::finish_compiling, and adds functions from the program's own native programs.
using native_linker = std::function<std::string(device &target, const std::string &code)>;

// What sets a fused kernel apart from its leader, which is the part whose launch it takes over. It is for one
// device.
struct fused_form {
  kernel_description description; // its functor reaches over all parts' arguments
  kernel_arguments arguments;
  std::shared_ptr<const fusion_plan> plan;
  std::string label;
};

class kernel_code {
public:
  kernel_code(const program_image &home, size_t index)
      : home_(home), index_(index), description_(home.kernels[index]), tag_(home.name_tags[index]) {}

  kernel_code(const kernel_code &original, native_linker linker)
      : home_(original.home_), index_(original.index_), description_(original.description_),
        tag_(original.tag_), linker_(std::move(linker)) {}

  // `form` lives as long.
  kernel_code(const kernel_code &leader, const fused_form &form)
      : home_(leader.home_), index_(leader.index_), description_(form.description), tag_(leader.tag_),
        fusion_(form.plan), label_(form.label), is_laid_out_(true), arguments_(form.arguments) {}

  // Its symbol, attributes and aspects are those of the portable code.
  const kernel_description &description() const { return description_; }
  const kernel_description &description_on(const device &target) const {
    const target_code *own = code_for(target);
    return own && !fusion_ ? own->kernels[index_] : description_;
  }
  // Null for the portable code.
  const target_code *code_for(const device &target) const {
    return home_.targets.empty() ? nullptr : target_code_for(home_, index_, target.facts().architecture);
  }
  bool has_code_for(const device &target) const { return !home_.bitcode.empty() || code_for(target); }
  uint32_t sub_group_size_on(const device &target) const;
  // Warns, the first time that a device is given it, if its code is left out there.
  void warn_if_left_out(const device &target) const;
  // Identifies the kernel across files.
  const void *tag() const { return tag_; }
  const kernel_arguments &arguments() {
    if (!is_laid_out_.load(std::memory_order_acquire)) lay_out();
    return arguments_;
  }
  // Into a launch's argument block.
  void write_addresses(std::byte *block);
  // "kernel 'blur' (blur.cpp:41)", for messages.
  const std::string &label() const { return label_; }

  const program_image &home() const { return home_; }
  size_t index() const { return index_; }
  const native_linker &linker() const { return linker_; }
  // Null unless it is a fused kernel.
  const std::shared_ptr<const fusion_plan> &fusion() const { return fusion_; }

private:
  void lay_out();

  const program_image &home_;
  size_t index_;
  const kernel_description &description_;
  const host_address &tag_;
  native_linker linker_;
  std::shared_ptr<const fusion_plan> fusion_;
  std::string label_ = "kernel '" + description_.name + "' (" + description_.source + ")";
  std::once_flag laid_out_;
  std::atomic<bool> is_laid_out_{false}; // as call_once is slow, and a launch asks several times
  kernel_arguments arguments_;
};

} // namespace falx::runtime
