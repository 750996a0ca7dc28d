// The operators that the element-wise classes share.
#pragma once

// clang-format off
// These also have a compound assignment.
#define FALX_ARITHMETIC_OPERATORS(X) X(+) X(-) X(*) X(/)
#define FALX_INTEGER_OPERATORS(X) X(%) X(<<) X(>>) X(&) X(|) X(^)

#define FALX_LOGICAL_OPERATORS(X) X(&&) X(||)
#define FALX_ORDER_OPERATORS(X) X(<) X(>) X(<=) X(>=)
// clang-format on
