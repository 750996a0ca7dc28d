#include "codegen/cpu/debugging/debug_info.hpp"

#include "codegen/cpu/debugging/variables.hpp"
#include "codegen/passes/debug_notes.hpp"
#include "codegen/passes/debug_positions.hpp"
#include "codegen/passes/rewriting.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>

namespace falx::codegen {

using namespace llvm;

namespace {

// The declaration of a variable, for each call of its function.
struct variable_place {
  Value *base; // a variable on the stack
  DIExpression *path;
};

class function_describer {
public:
  explicit function_describer(Function &function) : function_(function) {}

  void run() {
    const DILocation *current = root_;
    for (Instruction &each : make_early_inc_range(instructions(function_))) {
      const std::optional<note> kind = note_kind(each);
      if (!kind) {
        each.setDebugLoc(current);
        each.setMetadata(LLVMContext::MD_loop, nullptr);
        continue;
      }
      IRBuilder<> builder(&each);
      builder.SetCurrentDebugLocation(current);
      if (kind == note::variable)
        place_variable(each);
      else if (kind >= note::store)
        write_mirror(builder, each);
      else
        current = add_statement(builder, each, *current);
      each.eraseFromParent();
    }
    declare_variables();
  }

private:
  static void write_mirror(IRBuilder<> &builder, const Instruction &call) {
    Value *to = note_operand(call, 0), *from = note_operand(call, 1);
    if (note_kind(call) == note::store)
      builder.CreateAlignedStore(from, to, Align());
    else if (note_kind(call) == note::copy)
      builder.CreateMemMove(to, Align(), from, Align(), note_operand(call, 2));
    else
      builder.CreateMemSet(to, from, note_operand(call, 2), Align());
  }

  // Where the function of `where` was called. It is null for the function that is being described.
  DILocation *call_of(const DILocation &where) {
    if (!where.getInlinedAt()) return nullptr;
    if (DILocation *known = current_calls_.lookup(frame_of(where))) return known;
    const DILocation *caller = own_position(where.getInlinedAt());
    const DILocation &site = caller ? *caller : *root_;
    DILocation *call =
        DILocation::getDistinct(context_, site.getLine(), site.getColumn(), site.getScope(), call_of(site));
    all_calls_[frame_of(where)].push_back(call);
    return current_calls_[frame_of(where)] = call;
  }

  // LLVM drops a block that has no variable, and gdb one that has no name in it. Users see neither of these.
  void keep_block(Instruction &step) {
    const DILocation &where = *step.getDebugLoc();
    DIBuilder builder(*function_.getParent());
    DIType *byte = builder.createBasicType("char", 8, dwarf::DW_ATE_signed_char);
    builder.insertDeclare(step_, builder.createAutoVariable(where.getScope(), "", nullptr, 0, byte),
                          builder.createExpression(), &where, step.getIterator());
    builder.insertLabel(builder.createLabel(where.getScope(), "unrolled", where.getFile(), where.getLine(), 0,
                                            /*IsArtificial=*/true, std::nullopt),
                        &where, step.getIterator());
  }

  // A breakpoint gets one address in each call of an inlined function, and one in each block that has a
  // symbol. So each copy that unrolling has made is a call or a block of its own.
  const DILocation *add_statement(IRBuilder<> &builder, const Instruction &call, const DILocation &previous) {
    const DILocation &where = *call.getDebugLoc();
    if (note_kind(call) == note::function_start) current_calls_.erase(frame_of(where));
    DILocation *caller = call_of(where);
    DILocalScope *scope = where.getScope();
    const bool starts = note_kind(call) != note::line_again;
    const bool is_copy = starts && !started_lines_.insert({&where, caller}).second;
    if (is_copy)
      scope =
          DILexicalBlock::getDistinct(context_, scope, where.getFile(), where.getLine(), where.getColumn());
    const auto move_to = [&](unsigned line) {
      builder.SetCurrentDebugLocation(DILocation::get(context_, line, where.getColumn(), scope, caller));
    };
    // LLVM starts a statement only where the line changes, so a line without code comes between.
    if (starts && previous.getLine() == where.getLine()) {
      constexpr unsigned no_such_line = 1U << 23;
      move_to(no_such_line);
      builder.CreateCall(InlineAsm::get(FunctionType::get(builder.getVoidTy(), false), "", "", true));
    }
    move_to(where.getLine());
    Instruction *step = builder.CreateStore(builder.getInt8(0), step_, true);
    if (is_copy) keep_block(*step);
    return step->getDebugLoc();
  }

  // What is not on the stack is found through a pointer that is, and that is set whenever the work-item
  // resumes.
  AllocaInst *pointer_to(Value &base) {
    AllocaInst *&pointer = pointers_[&base];
    if (pointer) return pointer;
    pointer = make_variable(function_, base.getType());
    auto *computed = dyn_cast<Instruction>(&base);
    const BasicBlock::iterator place =
        computed ? computed->getInsertionPointAfterDef().value_or(computed->getIterator())
                 : std::next(pointer->getIterator());
    IRBuilder<> builder(place->getParent(), place);
    builder.SetCurrentDebugLocation(computed ? computed->getDebugLoc() : DebugLoc(root_));
    builder.CreateStore(&base, pointer);
    return pointer;
  }

  void place_variable(const Instruction &call) {
    const auto [variable, path] = noted_variable(call);
    APInt offset(64, 0);
    Value *base = note_operand(call, 1)->stripAndAccumulateConstantOffsets(function_.getDataLayout(), offset,
                                                                           /*AllowNonInbounds=*/true);
    const bool is_on_stack = isa<AllocaInst>(base);
    const uint8_t steps = is_on_stack ? DIExpression::ApplyOffset : DIExpression::DerefBefore;
    variables_[frame_of(*call.getDebugLoc())].insert(
        {variable,
         {is_on_stack ? base : pointer_to(*base),
          DIExpression::prepend(path, steps, offset.getSExtValue())}});
  }

  void declare_variables() {
    all_calls_[{function_.getSubprogram(), nullptr}] = {nullptr};
    Instruction *place = function_.getEntryBlock().getTerminator();
    for (const auto &[frame, variables] : variables_)
      for (DILocation *call : all_calls_[frame])
        for (const auto &[variable, where] : variables)
          place->getParent()->insertDbgRecordBefore(
              DbgVariableRecord::createDVRDeclare(
                  where.base, variable, where.path,
                  DILocation::get(context_, variable->getLine(), 0, variable->getScope(), call)),
              place->getIterator());
  }

  Function &function_;
  LLVMContext &context_ = function_.getContext();
  const DILocation *root_ = DILocation::get(context_, 0, 0, function_.getSubprogram());
  AllocaInst *step_ = make_variable(function_, Type::getInt8Ty(context_)); // gives each statement some code
  DenseMap<stack_frame, DILocation *> current_calls_;
  DenseMap<stack_frame, SmallVector<DILocation *>> all_calls_;
  DenseSet<std::pair<const DILocation *, const DILocation *>> started_lines_;
  MapVector<stack_frame, MapVector<DILocalVariable *, variable_place>> variables_;
  DenseMap<const Value *, AllocaInst *> pointers_;
};

// gdb skips the members of a type that is declared in a function without code, as a kernel's closure is.
void move_types_out_of_functions(const Module &module) {
  DebugInfoFinder finder;
  finder.processModule(module);
  constexpr unsigned scope_operand = 1;
  for (DIType *type : finder.types())
    if (type->isDistinct() && isa_and_present<DILocalScope>(type->getScope()))
      type->replaceOperandWith(scope_operand, nullptr);
}

} // namespace

void write_debug_info(Module &module) {
  release_mirrors(module);
  complete_debug_positions(module);
  for (Function &function : module) {
    if (function.isDeclaration()) continue;
    function.setUWTableKind(UWTableKind::Default);
    if (none_of(instructions(function), [](const Instruction &each) { return note_kind(each); })) {
      stripDebugInfo(function); // `step` then passes over it
      continue;
    }
    function_describer(function).run();
  }
  move_types_out_of_functions(module);
}

} // namespace falx::codegen
