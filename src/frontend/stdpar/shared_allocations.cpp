#include "frontend/stdpar/shared_allocations.hpp"

#include <falx/stdpar/library.hpp>

#include <llvm/IR/IRBuilder.h>
#include <llvm/Support/Regex.h>

namespace falx::frontend {
namespace {

using namespace llvm;

constexpr StringLiteral module_mark = "falx.shares_allocations";
constexpr StringLiteral array_mark = "falx-allocates-array";
constexpr int none = -1;

// The numbers are positions among its parameters.
struct allocator {
  StringLiteral name;
  unsigned parameters;
  int size, alignment = none;
};

constexpr allocator allocators[] = {{"malloc", 1, 0},
                                    {"calloc", 2, 1},
                                    {"aligned_alloc", 2, 1, 0},
                                    {"memalign", 2, 1, 0},
                                    {"posix_memalign", 3, 2, 1},
                                    {"_Znwm", 1, 0},
                                    {"_Znam", 1, 0},
                                    {"_ZnwmRKSt9nothrow_t", 2, 0},
                                    {"_ZnamRKSt9nothrow_t", 2, 0},
                                    {"_ZnwmSt11align_val_t", 2, 0, 1},
                                    {"_ZnamSt11align_val_t", 2, 0, 1},
                                    {"_ZnwmSt11align_val_tRKSt9nothrow_t", 3, 0, 1},
                                    {"_ZnamSt11align_val_tRKSt9nothrow_t", 3, 0, 1}};

SmallVector<CallBase *> calls_of(Function *callee) {
  SmallVector<CallBase *> calls;
  if (!callee || !callee->isDeclaration()) return calls;
  for (User *user : callee->users())
    if (auto *call = dyn_cast<CallBase>(user); call && call->getCalledFunction() == callee)
      calls.push_back(call);
  return calls;
}

Function *make_wrapper(Function &original, const allocator &kind, bool is_array) {
  Module &host = *original.getParent();
  Function *wrapper = Function::Create(original.getFunctionType(), GlobalValue::InternalLinkage,
                                       original.getName() + ".shared", host);
  wrapper->setUWTableKind(host.getUwtable());
  const auto new_block = [&] { return BasicBlock::Create(host.getContext(), "", wrapper); };
  IRBuilder<> builder(new_block());
  BasicBlock *attempt = new_block(), *shared = new_block(), *plain = new_block();
  Type *pointer = builder.getPtrTy(), *size_type = builder.getInt64Ty();

  const bool zeroes = kind.name == "calloc";
  Value *size = wrapper->getArg(kind.size);
  if (zeroes)
    size = builder.CreateIntrinsic(size_type, Intrinsic::umul_fix_sat,
                                   {size, wrapper->getArg(0), builder.getInt32(0)});
  builder.CreateCondBr(
      builder.CreateICmpUGE(size, builder.getInt64(is_array ? 1 : stdpar::smallest_shared_bytes)), attempt,
      plain);
  builder.SetInsertPoint(attempt);
  const uint32_t flags =
      (zeroes ? stdpar::allocation_flag::zeroes : 0) | (is_array ? stdpar::allocation_flag::is_array : 0);
  Value *memory = builder.CreateCall(
      host.getOrInsertFunction("falx_stdpar_allocate", pointer, size_type, size_type, builder.getInt32Ty(),
                               pointer),
      {size,
       kind.alignment == none ? static_cast<Value *>(builder.getInt64(alignof(std::max_align_t)))
                              : wrapper->getArg(kind.alignment),
       builder.getInt32(flags), kind.name.starts_with("_Z") ? &original : Constant::getNullValue(pointer)});
  builder.CreateCondBr(builder.CreateIsNotNull(memory), shared, plain);
  builder.SetInsertPoint(shared);
  if (kind.name == "posix_memalign") builder.CreateStore(memory, wrapper->getArg(0));
  builder.CreateRet(kind.name == "posix_memalign" ? builder.getInt32(0) : memory);
  builder.SetInsertPoint(plain);
  builder.CreateRet(builder.CreateCall(&original, SmallVector<Value *>(make_pointer_range(wrapper->args()))));
  return wrapper;
}

void redirect(Function &original, const allocator &kind) {
  Function *wrappers[2] = {};
  for (CallBase *call : calls_of(&original)) {
    const bool is_array = call->hasFnAttr(array_mark) || kind.name.starts_with("_Zna");
    const auto *size = dyn_cast<ConstantInt>(call->getArgOperand(kind.size));
    if (size && !is_array && kind.name != "calloc" && size->getZExtValue() < stdpar::smallest_shared_bytes)
      continue;
    Function *&wrapper = wrappers[is_array];
    if (!wrapper) wrapper = make_wrapper(original, kind, is_array);
    call->setCalledFunction(wrapper);
    call->removeFnAttr(Attribute::Builtin);
  }
}

} // namespace

void mark_allocations(Module &host) {
  host.getOrInsertNamedMetadata(module_mark);
  const Attribute mark = Attribute::get(host.getContext(), array_mark);
  for (CallBase *call : calls_of(host.getFunction("malloc")))
    if (call->arg_size() == 1 && !isa<Constant>(call->getArgOperand(0))) call->addFnAttr(mark);
  // The standard libraries' allocators, for numbers, the program's own types, and a few of the library's.
  // That leaves out strings, and the nodes and tables of other containers.
  const Regex of_arrays(
      "^_ZN(St15__new_allocator|9__gnu_cxx13new_allocator|St3__117__libcpp_allocateB[0-9a-z]+)I"
      "([ahstijlmxyfd]E|N?[0-9Z]|(St|NS_)(5array|7complex|4pair|5tuple))");
  for (const char *name : {"_Znwm", "_ZnwmSt11align_val_t"})
    for (CallBase *call : calls_of(host.getFunction(name)))
      if (of_arrays.match(call->getFunction()->getName())) call->addFnAttr(mark);
}

bool share_allocations(Module &host) {
  NamedMDNode *mark = host.getNamedMetadata(module_mark);
  if (!mark) return false;
  mark->eraseFromParent();
  for (const allocator &kind : allocators)
    if (Function *original = host.getFunction(kind.name); original && original->arg_size() == kind.parameters)
      redirect(*original, kind);
  for (CallBase *call : calls_of(host.getFunction("realloc")))
    call->setCalledFunction(host.getOrInsertFunction("falx_stdpar_reallocate", call->getFunctionType()));
  return true;
}

} // namespace falx::frontend
