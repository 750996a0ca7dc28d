#include "codegen/spirv/instructions.hpp"

#include "codegen/passes/rewriting.hpp"

namespace falx::codegen::spirv {

using namespace llvm;

namespace {

char mangle(const Type &scalar) {
  assert((scalar.isFloatTy() || scalar.isDoubleTy() ||
          (scalar.isIntegerTy() && scalar.getIntegerBitWidth() >= 8 && scalar.getIntegerBitWidth() <= 64)) &&
         "OpenCL has the type");
  if (scalar.isFloatingPointTy()) return scalar.isFloatTy() ? 'f' : 'd';
  return "csil"[Log2_32(scalar.getIntegerBitWidth() / 8)];
}

} // namespace

CallInst *call_instruction(IRBuilder<> &builder, const Twine &name, Type *result, ArrayRef<Value *> arguments,
                           Type *pointee) {
  const std::string plain = ("__spirv_" + name).str();
  std::string mangled = "_Z" + std::to_string(plain.size()) + plain;
  for (const Value *argument : arguments) {
    const Type *type = argument->getType();
    if (type->isPointerTy()) {
      const unsigned space = type->getPointerAddressSpace();
      mangled += space == private_space ? "P" : "PU3AS" + std::to_string(space);
    }
    mangled += mangle(type->isPointerTy() ? *pointee : *type);
  }
  return call_named(builder, mangled, result, arguments);
}

} // namespace falx::codegen::spirv
