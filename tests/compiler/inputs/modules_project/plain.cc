#include <string>

int parse(const char *text) { return std::stoi(text); }
