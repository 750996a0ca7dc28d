// How kernels print any amount through a buffer of fixed size.
//
// A kernel's output is a sequence of units, of which the buffer holds a window. A work-item reserves its
// place in the sequence, and waits until that is in the window. The host prints a window that is full, and
// moves it on. Positions wrap around.
#pragma once

#include <falx/builtins.hpp>

namespace falx {

// Only the host writes it.
struct output_window {
  uint32_t start;
  uint32_t is_fixed; // the host cannot move it while the kernel runs, so what lies beyond it is dropped
};

// In place of a stream's first record.
struct stream_header {
  uint32_t reserved;
  uint32_t written;
  output_window window;
};

template <atomic_operation Operation, atomic_order Order>
uint32_t output_atomic(void *word, uint32_t operand = 0) {
  return __falx_atomic(Operation, atomic_type::u32, word, operand, Order, atomic_scope::system);
}

// Reserves `size` units, and calls `write` with the offset of the first, which is below `capacity`.
template <class Write>
void write_output(uint32_t &reserved, output_window &window, uint32_t capacity, uint32_t size, Write write) {
  const uint32_t position = output_atomic<atomic_operation::add, atomic_order::relaxed>(&reserved, size);
  // `volatile` keeps the writing inside the loop. After it, lanes that run in lock-step would write only once
  // their neighbours had stopped waiting, which those do only once the window is full.
  for (volatile bool done = false; !done;) {
    const uint32_t offset =
        position - output_atomic<atomic_operation::load, atomic_order::acquire>(&window.start);
    if (offset < capacity) {
      write(offset);
      done = true;
    } else if (window.is_fixed) {
      // The count shows the loss, and never wraps around.
      output_atomic<atomic_operation::store, atomic_order::relaxed>(&reserved, 2 * capacity + 1);
      done = true;
    }
  }
}

} // namespace falx
