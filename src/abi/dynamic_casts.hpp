// Works out what a dynamic_cast gives for each class, so that a device needs no type information.
#pragma once

#include "abi/call_targets.hpp"

#include <map>

namespace falx {

// The tables that have the direct bases of their own class, by its key.
using class_tables = std::map<uint64_t, const call_target *>;

// One for each address point of the table that an object of the class `from` has. It leaves out those for
// which the answer depends on a class that no table describes.
std::vector<cast_result> cast_results(const call_target &table, uint64_t from, uint64_t to,
                                      const class_tables &classes);

} // namespace falx
