#include "codegen/matrix/fragments.hpp"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace falx::codegen {

using namespace llvm;

namespace {

// In elements.
Value *offset_of(IRBuilder<> &code, const matrix_in_memory &memory, unsigned bytes, Value *row,
                 Value *column) {
  row = code.CreateZExt(row, code.getInt64Ty());
  column = code.CreateZExt(column, code.getInt64Ty());
  if (memory.order == matrix_order::by_columns) std::swap(row, column);
  if (memory.order == matrix_order::packed) {
    const unsigned in_word = sizeof(uint32_t) / bytes;
    column = code.CreateOr(code.CreateShl(column, Log2_32(in_word)), code.CreateAnd(row, in_word - 1));
    row = code.CreateLShr(row, Log2_32(in_word));
  }
  return code.CreateAdd(code.CreateMul(row, memory.stride), column);
}

// Calls `visit` with each slot, its address, and whether the lane has an element there. The lane's and the
// slot's parts of an index share no bit, so their offsets add up.
void for_each_slot(IRBuilder<> &code, Value *lane, const matrix_distribution &places, unsigned bytes,
                   const matrix_in_memory &memory, function_ref<void(unsigned, Value *, Value *)> visit) {
  const auto &[rows, columns, unused] = places;
  Type *type = code.getIntNTy(8 * bytes);
  Value *first_row = rows.first_in(code, lane);
  Value *first = code.CreateGEP(type, memory.start,
                                offset_of(code, memory, bytes, first_row, columns.first_in(code, lane)));
  for (const unsigned i : seq(rows.slots()))
    for (const unsigned j : seq(columns.slots())) {
      // The step along the stride goes first, which leaves the other one a constant.
      const bool is_by_columns = memory.order == matrix_order::by_columns;
      Value *row = code.getInt32(rows.offset_of(i)), *column = code.getInt32(columns.offset_of(j));
      Value *down = offset_of(code, memory, bytes, row, code.getInt32(0));
      Value *across = offset_of(code, memory, bytes, code.getInt32(0), column);
      if (is_by_columns) std::swap(down, across);
      Value *address = code.CreateGEP(type, code.CreateGEP(type, first, down), across);
      Value *has_row = rows.is_inside(code, lane, i);
      visit(places.slot(i, j), address, code.CreateAnd(has_row, columns.is_inside(code, lane, j)));
    }
}

} // namespace

slot_values load_elements(IRBuilder<> &code, Value *lane, const matrix_distribution &places, unsigned bytes,
                          matrix_in_memory from) {
  slot_values values(places.slots());
  for_each_slot(code, lane, places, bytes, from, [&](unsigned slot, Value *address, Value *is_inside) {
    if (is_inside != code.getTrue()) address = code.CreateSelect(is_inside, address, from.start);
    values[slot] = code.CreateAlignedLoad(code.getIntNTy(8 * bytes), address, Align(bytes));
  });
  return values;
}

// As square as may be, which takes the fewest shuffles.
matrix_distribution fragment_form::grid() const {
  const unsigned rows = 1U << Log2_32(lanes) / 2;
  return {{1, rows, lanes / rows}, {1, lanes / rows, 1}};
}

matrix_distribution fragment_form::distribution_of_a(matrix_element) const { return grid(); }
matrix_distribution fragment_form::distribution_of_sums(matrix_element) const { return grid(); }

matrix_distribution fragment_form::distribution_of(matrix_format format) const {
  matrix_distribution places = format.use == matrix_use::accumulator ? distribution_of_sums(format.element)
                               : format.use == matrix_use::b         ? distribution_of_b(format.element)
                                                                     : distribution_of_a(format.element);
  places.rows.extent = format.rows;
  places.columns.extent = format.columns;
  assert(places.rows.lanes * places.columns.lanes == lanes && "each element has one lane");
  assert(places.slots() <= format.padded_rows() * format.padded_columns() && "the fragment has room");
  return places;
}

std::pair<Value *, Value *> fragment_form::position(builder &code, matrix_format format, Value *slot) const {
  const auto [rows, columns, is_by_columns] = distribution_of(format);
  Value *in_line = code.getInt32((is_by_columns ? rows : columns).slots());
  Value *row_slot = code.CreateUDiv(slot, in_line), *column_slot = code.CreateURem(slot, in_line);
  if (is_by_columns) std::swap(row_slot, column_slot);
  Value *own = lane(code);
  return {rows.index_in(code, own, row_slot), columns.index_in(code, own, column_slot)};
}

lane_matrix fragment_form::read(builder &code, matrix_operand operand) const {
  const matrix_element element = operand.format.element;
  return {element, distribution_of(operand.format),
          read_fragment(code, operand.fragment, slots(operand.format), bytes_of(element))};
}

void fragment_form::load(builder &code, matrix_operand to, matrix_in_memory from) const {
  write_fragment(
      code, to.fragment,
      load_elements(code, lane(code), distribution_of(to.format), bytes_of(to.format.element), from));
}

void fragment_form::store(builder &code, matrix_operand from, matrix_in_memory to) const {
  const lane_matrix own = read(code, from);
  const unsigned bytes = bytes_of(own.element);
  Instruction *end = &*code.GetInsertPoint();
  for_each_slot(code, lane(code), own.places, bytes, to,
                [&](unsigned slot, Value *address, Value *is_inside) {
                  if (is_inside != code.getTrue())
                    code.SetInsertPoint(SplitBlockAndInsertIfThen(is_inside, end, false));
                  code.CreateAlignedStore(own.values[slot], address, Align(bytes));
                  code.SetInsertPoint(end);
                });
}

std::pair<column_reader, column_reader> fragment_form::share_factors(builder &code, const lane_matrix &a,
                                                                     const lane_matrix &b) const {
  Value *own = lane(code);
  return {read_by_shuffles(own, a), read_by_shuffles(own, b)};
}

void fragment_form::multiply(builder &code, const matrix_product &product) const {
  const lane_matrix a = read(code, product.a), b = read(code, product.b);
  lane_matrix sums = read(code, product.c);
  assert(sums.places == distribution_of(product.d.format) && "C and D have the same distribution");
  if (const std::optional<matrix_instruction> instruction = instruction_for(product)) {
    multiply_tiles(code, lane(code), *instruction, a, b, sums, product.d.format.element);
  } else {
    const auto [left, right] = share_factors(code, a, b.transposed());
    multiply_in_order(code, fuses_, product.a.format.columns, {a.element, left}, {b.element, right}, sums,
                      product.d.format.element);
  }
  write_fragment(code, product.d.fragment, sums.values);
}

void fragment_form::rearrange(builder &code, matrix_operand to, matrix_operand from, unsigned bytes) const {
  const slot_values values = read_fragment(code, from.fragment, slots(from.format), bytes);
  write_fragment(
      code, to.fragment,
      redistribute(code, lane(code), distribution_of(to.format), distribution_of(from.format), values));
}

} // namespace falx::codegen
