// Which allocation a pointer belongs to, where allocations touch.
#include "runtime/memory/allocation_table.hpp"

#include <gtest/gtest.h>

namespace {

using namespace falx;
using namespace falx::runtime;

class allocations : public testing::Test {
protected:
  void add(size_t start, size_t end) {
    table.add({memory_kind::device, nullptr, nullptr, end - start, memory + start, memory + start});
  }

  std::byte memory[64];
  allocation_table table;
};

TEST_F(allocations, only_the_start_of_one_has_a_size) {
  add(8, 16);
  EXPECT_EQ(table.extent_from(memory + 8).bytes, 8U);
  for (const size_t place : {7, 9, 15, 16}) EXPECT_EQ(table.extent_from(memory + place).bytes, 0U);
  EXPECT_NE(table.find(memory + 15), nullptr);
  EXPECT_EQ(table.find(memory + 16), nullptr);
}

TEST_F(allocations, where_two_touch_a_pointer_has_no_size_whichever_came_first) {
  add(16, 24);
  add(8, 16);
  add(24, 32);
  for (const size_t place : {16, 24}) EXPECT_EQ(table.extent_from(memory + place).bytes, 0U);
  EXPECT_EQ(table.extent_from(memory + 8).bytes, 8U);
}

TEST_F(allocations, a_removed_one_leaves_its_borders_to_its_neighbours) {
  add(16, 24);
  add(24, 32);
  EXPECT_TRUE(table.remove(memory + 16));
  EXPECT_FALSE(table.remove(memory + 16));
  EXPECT_EQ(table.extent_from(memory + 16).bytes, 0U);
  EXPECT_EQ(table.extent_from(memory + 24).bytes, 8U);
}

} // namespace
