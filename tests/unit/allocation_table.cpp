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

TEST_F(allocations, a_pointer_just_past_one_is_identified_but_not_found) {
  add(8, 16);
  for (const size_t place : {8, 15, 16}) EXPECT_EQ(table.identify(memory + place), memory + 8);
  for (const size_t place : {7, 17}) EXPECT_EQ(table.identify(memory + place), nullptr);
  EXPECT_NE(table.find(memory + 15), nullptr);
  EXPECT_EQ(table.find(memory + 16), nullptr);
}

TEST_F(allocations, where_two_touch_a_pointer_has_no_identity_whichever_came_first) {
  add(16, 24);
  add(8, 16);
  add(24, 32);
  for (const size_t place : {16, 24}) EXPECT_EQ(table.identify(memory + place), nullptr);
  EXPECT_EQ(table.identify(memory + 17), memory + 16);
}

TEST_F(allocations, a_removed_one_leaves_its_borders_to_its_neighbours) {
  add(16, 24);
  add(24, 32);
  EXPECT_TRUE(table.remove(memory + 16));
  EXPECT_FALSE(table.remove(memory + 16));
  EXPECT_EQ(table.identify(memory + 16), nullptr);
  EXPECT_EQ(table.identify(memory + 24), memory + 24);
}

} // namespace
