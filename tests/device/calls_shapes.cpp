#include "calls_shapes.hpp"

#include <iostream>

namespace {

// calls.cpp has another class of this name.
struct triangle : shape {
  triangle(int base, int height) : base(base), height(height) {}
  int area() const override { return base * height / 2; }
  int corners() const override { return shape::corners() - 1; }
  int base, height;
};

int twice(int value) { return value + value + 1000; }

} // namespace

shape::~shape() = default;
int shape::corners() const { return 4; }
void shape::describe() const { std::cout << "a shape\n"; }
int square::area() const { return side * side; }

shape *make_triangle_on_host(void *place, int base, int height) { return new (place) triangle(base, height); }
int (*hidden_function())(int) { return twice; }
