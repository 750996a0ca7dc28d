import kernels;

int parse(const char *text);

int main() { return scale_twice(parse("1")) == 18 && scale_on_device(0.5F) == 1.5F ? 0 : 1; }
