// Whether the process is being debugged.
#pragma once

namespace falx::os {

// Whether gdb, lldb or one of their kin was attached at the first call. Tracers such as strace do not count.
bool has_debugger();

} // namespace falx::os
