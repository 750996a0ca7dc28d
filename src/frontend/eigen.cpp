#include "frontend/eigen.hpp"

#include <llvm/IR/IRBuilder.h>

namespace falx::frontend {

using namespace llvm;

void adapt_eigen(Module &device) {
  // They are `static const`, but their constructors are not constexpr.
  for (GlobalVariable &variable : device.globals())
    if (variable.getName().starts_with("_ZN5EigenL") && variable.hasInitializer() &&
        device.getDataLayout().getTypeAllocSize(variable.getValueType()) == 1)
      variable.setConstant(true);

  // manage_caching_sizes(action, &l1, &l2, &l3) only decides how products are cut into blocks.
  Function *query = device.getFunction("_ZN5Eigen8internal20manage_caching_sizesENS_6ActionEPlS2_S2_");
  if (!query || query->isDeclaration()) return;
  query->deleteBody();
  IRBuilder<> builder(BasicBlock::Create(device.getContext(), "", query));
  constexpr uint64_t cache_bytes[] = {32 << 10, 256 << 10, 2 << 20};
  for (auto [result, bytes] : zip(drop_begin(query->args()), cache_bytes))
    builder.CreateStore(builder.getInt64(bytes), &result);
  builder.CreateRetVoid();
}

} // namespace falx::frontend
