#include "tools/falx/paged_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

namespace falx::tools {

paged_file::paged_file(const std::filesystem::path &path, int flags)
    : file_(open(path.c_str(), flags | O_CLOEXEC)) {
  if (file_.get() < 0) os::throw_errno("cannot open " + path.string());
}

paged_file paged_file::for_reading(const std::filesystem::path &path) { return paged_file(path, O_RDONLY); }

paged_file paged_file::temporary(const std::filesystem::path &folder) {
  return paged_file(os::temporary_file(folder, "").path(), O_RDWR);
}

paged_file::page &paged_file::page_at(uint64_t offset) {
  const uint64_t number = offset / page_bytes;
  page &slot = pages_[number % loaded_pages];
  if (slot.number == number) return slot;
  const auto start = [](uint64_t of_page) { return static_cast<off_t>(of_page * page_bytes); };
  if (slot.is_changed && pwrite(file_.get(), slot.bytes.data(), page_bytes, start(slot.number)) != page_bytes)
    os::throw_errno("cannot write a temporary file");
  slot = {number};
  if (pread(file_.get(), slot.bytes.data(), page_bytes, start(number)) < 0)
    os::throw_errno("cannot read a temporary file");
  return slot;
}

void paged_file::read(uint64_t offset, std::span<char> to) {
  for (size_t count = 0; !to.empty(); offset += count, to = to.subspan(count)) {
    count = std::min(to.size(), page_bytes - offset % page_bytes);
    std::copy_n(&page_at(offset).bytes[offset % page_bytes], count, to.begin());
  }
}

void paged_file::write(uint64_t offset, std::span<const char> from) {
  for (size_t count = 0; !from.empty(); offset += count, from = from.subspan(count)) {
    count = std::min(from.size(), page_bytes - offset % page_bytes);
    page &target = page_at(offset);
    std::copy_n(from.begin(), count, &target.bytes[offset % page_bytes]);
    target.is_changed = true;
  }
}

} // namespace falx::tools
