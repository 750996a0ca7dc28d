// Classes whose virtual functions are in a file without kernels or annotations.
#pragma once

struct shape {
  virtual ~shape();
  virtual int area() const = 0;
  virtual int corners() const;
  virtual void describe() const; // only for the host
};

struct square : shape {
  explicit square(int side) : side(side) {}
  int area() const override;
  int side;
};

// Its class and the function are private to that file.
shape *make_triangle_on_host(void *place, int base, int height);
int (*hidden_function())(int);
