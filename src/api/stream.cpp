#include "api/stream.hpp"

#include "device/error.hpp"

#include <sycl/aspect.hpp>
#include <sycl/stream_manipulator.hpp>

#include <atomic>
#include <bit>
#include <cstdio>
#include <iomanip>
#include <utility>

namespace falx::api {
namespace {

using kind = stream_record::kind;

void format(std::ostream &output, const stream_record &record) {
  using manipulator = std::ios_base &(*)(std::ios_base &);
  constexpr manipulator manipulators[] = {
      nullptr,      std::dec, std::hex,   std::oct,        std::noshowbase, std::showbase,    std::noshowpos,
      std::showpos, nullptr,  std::fixed, std::scientific, std::hexfloat,   std::defaultfloat};
  const auto number = static_cast<int64_t>(record.bits);
  switch (record.what) {
  case kind::text:
    output << std::string_view(reinterpret_cast<const char *>(&record.bits), record.bytes);
    break;
  case kind::signed_integer:
    if (record.bytes == sizeof(short))
      output << static_cast<short>(number);
    else if (record.bytes == sizeof(int))
      output << static_cast<int>(number);
    else
      output << number;
    break;
  case kind::unsigned_integer: output << record.bits; break;
  case kind::real:
    output << (record.bytes == sizeof(float) ? std::bit_cast<float>(static_cast<uint32_t>(record.bits))
                                             : std::bit_cast<double>(record.bits));
    break;
  case kind::pointer: output << reinterpret_cast<const void *>(record.bits); break;
  case kind::manipulator:
    if (record.bits < std::size(manipulators) && manipulators[record.bits])
      output << manipulators[record.bits];
    break;
  case kind::precision: output.precision(number); break;
  case kind::width: output.width(number); break;
  }
}

bool is(const stream_record &record, sycl::stream_manipulator which) {
  return record.what == kind::manipulator && record.bits == static_cast<uint64_t>(which);
}

void print(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
}

} // namespace

std::shared_ptr<stream_record> allocate_records(runtime::device &target, size_t capacity) {
  const size_t bytes = (capacity + 1) * sizeof(stream_record);
  // Kernels count with atomics, which such a GPU may lack on host memory. The host stays away while they run.
  const bool is_fixed = !sees_host_writes(target.facts());
  const bool has_shared =
      !target.facts().absent_aspects[static_cast<size_t>(sycl::aspect::usm_shared_allocations)];
  const memory_kind place = is_fixed && has_shared ? memory_kind::shared : memory_kind::host;
  void *memory = target.engine().allocate(place, bytes);
  if (!memory)
    fail(error_kind::memory_allocation, "a stream of this size needs ", bytes,
         " bytes, which the host lacks. Make it smaller.");
  static_assert(sizeof(stream_header) == sizeof(stream_record));
  new (memory) stream_header{.window = {.is_fixed = is_fixed}};
  return {static_cast<stream_record *>(memory), [&target, place](stream_record *records) {
            run_or_report([&] { target.engine().release(place, records); });
          }};
}

std::string stream_printer::format_records(size_t count) {
  std::string flushed;
  std::ostringstream output;
  output.imbue(std::locale::classic());
  for (const stream_record &record : std::span(records_.get() + 1, count)) {
    item_output &item = items_[record.work_item];
    output.flags(item.flags);
    output.precision(item.precision);
    output.width(item.width);
    format(output, record);
    item = {output.flags(), output.precision(), output.width(), std::move(item.text) + output.str()};
    output.str("");
    if (is(record, sycl::endl)) item.text += '\n';
    if (is(record, sycl::endl) || is(record, sycl::flush)) flushed += std::exchange(item.text, {});
    if (item == item_output()) items_.erase(record.work_item);
  }
  return flushed;
}

void stream_printer::before_launch() {
  poll_.emplace(header().window, [this] {
    const std::atomic_ref start(header().window.start);
    if (std::atomic_ref(header().written).load(std::memory_order_acquire) - start != capacity_) return false;
    const std::string text = format_records(capacity_);
    start.store(start + capacity_, std::memory_order_release);
    print(text);
    return true;
  });
}

void stream_printer::after_kernel() {
  poll_.reset();
  const uint32_t count = header().reserved - header().window.start;
  std::string text = format_records(std::min(count, capacity_));
  for (const auto &[id, item] : items_) text += item.text;
  print(text);
  // A graph runs the kernel again.
  header() = {.window = {.is_fixed = header().window.is_fixed}};
  if (count > capacity_) report_dropped_output("Give the sycl::stream a larger total size.");
}

} // namespace falx::api
