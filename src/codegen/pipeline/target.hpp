// One kernel on its way to one kind of device: the state that its passes share, and the hooks through which
// the one pipeline of pipeline.cpp differs between targets.
#pragma once

#include "codegen/kernel_module.hpp"
#include "codegen/passes/fast_math.hpp"
#include "codegen/passes/local_memory.hpp"
#include "codegen/passes/lower_atomics.hpp"

#include <llvm/Support/MemoryBufferRef.h>

namespace falx::codegen {

struct pass {
  llvm::StringLiteral name;
  llvm::StringLiteral summary;
  std::function<void()> run;
};

// Names of passes. One with parentheses, such as "function(sroa,sccp)", is a pipeline of LLVM's.
using pass_names = std::vector<llvm::StringRef>;

// What a target adds to the pipeline, in the pipeline's order.
struct extension_points {
  pass_names after_load;
  pass_names before_inlining; // these three are within the canonical form, and must not sway it
  pass_names after_inlining;
  pass_names after_arithmetic;
  pass_names before_builtins; // the kernel is in canonical form
  pass_names after_builtins;
  pass_names after_flatten;
  pass_names before_simplify;
  pass_names after_simplify;
  pass_names before_optimise;
  bool optimises = true; // false where a driver's compiler does that
  pass_names after_optimise;
};

class target {
public:
  target(const target &) = delete;
  target &operator=(const target &) = delete;
  virtual ~target() = default;

  const codegen_request &request() const { return request_; }
  kernel_module &kernel() const { return *kernel_; }
  llvm::Module &module() const { return kernel_->module(); }
  // The function that holds the kernel. Its first parameter is the argument block.
  llvm::Function &entry() const { return *entry_; }
  // For passes that use its other parameters. It throws if `read_ir` has brought one that lacks them.
  llvm::Function &entry_as_declared() const;

  // Takes the module from a .ll file, in place of loading a kernel. `triple` is the one that the file names.
  virtual void read_ir(llvm::MemoryBufferRef text, const llvm::Triple &triple);

  virtual std::vector<pass> own_passes() = 0;
  virtual extension_points extensions() const = 0;
  // The result, after the last pass.
  virtual std::string emit(output_form form) = 0;

  // The shared passes call the rest.
  virtual arithmetic_rules arithmetic() const = 0;
  virtual scope_names atomic_scopes() const = 0;
  virtual local_memory_layout &local_memory() = 0;
  // Whether group algorithms take their loops, and not their shuffles. It is asked once, after loading.
  virtual bool choose_group_loops() { return false; }
  virtual bool has_doubles() const { return true; }
  virtual void hide_inexact_math();
  // Links the device library that defines them, and gives it its constants.
  virtual void link_builtins() = 0;
  // The builtins that stand for the entry's parameters, in their order.
  virtual llvm::ArrayRef<const char *> parameter_builtins() const;
  virtual void lower_lane_order();
  // Uses what is known of the launch, also between LLVM's passes. Returns whether it changed the entry.
  virtual bool specialise();
  virtual void extend_optimiser(optimiser_hooks & /*hooks*/) {}

  bool wants_shapes = false; // the form that will be emitted is the vectoriser's analysis
  bool is_quick = false;     // `simplify` and `optimise` do next to nothing; choose-tier decides that
  bool has_messages = false; // it may print or trap; lower-traps finds that out

protected:
  target(const codegen_request &request, std::unique_ptr<kernel_module> kernel)
      : request_(request), kernel_(std::move(kernel)) {}

  // A constructor calls it first, with a function that has no body.
  void set_entry(llvm::Function &entry);
  void set_kernel(std::unique_ptr<kernel_module> kernel, llvm::Function &entry);
  // `other` is of no use afterwards.
  void take_kernel(target &other) { set_kernel(std::move(other.kernel_), *other.entry_); }

private:
  const codegen_request &request_;
  std::unique_ptr<kernel_module> kernel_;
  llvm::Function *entry_ = nullptr;
  llvm::FunctionType *declared_type_ = nullptr;
};

} // namespace falx::codegen
