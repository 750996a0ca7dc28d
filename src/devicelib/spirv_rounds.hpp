// What the code generator and the device library agree on, where work-items run in rounds.
#pragma once

#include <stdint.h> // NOLINT(modernize-deprecated-headers): the device library is freestanding

namespace falx::rounds {

enum class awaited : uint32_t { nothing, group, sub_group };
enum class action : uint32_t { finish, stay, go_on };

// In local memory. Rounds use its two sides in turn, so one barrier a round is enough.
struct mailbox {
  uint32_t running[2];    // the last round in which a work-item had not returned
  uint32_t exchanging[2]; // the last round in which one waited for its sub-group
  // Two words for each work-item follow: the values that they post.
};

} // namespace falx::rounds
