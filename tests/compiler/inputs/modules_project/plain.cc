#include <string>

extern "C" int offset();

int parse(const char *text) { return std::stoi(text) + offset(); }
