// Turns a work-item into a gang of them: the passes of this folder, their order, and the state that they
// share.
#pragma once

#include "codegen/cpu/vectoriser/gang_layout.hpp"
#include "codegen/cpu/vectoriser/shapes.hpp"
#include "codegen/pipeline/target.hpp"

namespace falx::codegen {

// Empty unless the launch has too few work-items to fill a gang.
std::string why_too_small_for_gangs(const codegen_request &request);

// A pass may throw `not_vectorised`, and the module is then of no use.
class vectoriser {
public:
  // `range_width` is as for `choose_layout`. It is read when the layout is first needed.
  vectoriser(const target &device, const unsigned &range_width)
      : device_(device), range_width_(range_width) {}

  std::vector<pass> passes();
  // From a simplified work-item to a gang. "prepare-gangs" comes earlier, and "keep-masks-wide" last of all.
  static pass_names pipeline();

  // These are worked out on first use, so that each pass can run alone.
  const vector_unit &unit();
  const gang_layout &layout();

  // The analysis as "check-vectorisation" has found it, if the target wants shapes.
  const std::string &shapes_text() const { return shapes_text_; }

private:
  llvm::Function &item() const { return device_.entry_as_declared(); }
  const gang_analysis &analysis();
  void prepare();
  void normalise();
  void check();
  void copy_regions();

  const target &device_;
  const unsigned &range_width_;
  std::optional<vector_unit> unit_;
  std::optional<gang_layout> layout_;
  std::optional<gang_analysis> analysis_; // empty whenever it is out of date
  std::string shapes_text_;
};

} // namespace falx::codegen
