#include "runtime/scheduler/failure_log.hpp"

#include "device/error.hpp"

#include <cstring>

namespace falx::runtime {
namespace {

struct graph_logs {
  std::mutex mutex;
  std::map<const device *, failure_log> by_device;
  std::vector<std::unique_ptr<stream>> streams;
};

graph_logs &logs_for_graphs() {
  static auto &instance = *new graph_logs;
  return instance;
}

template <size_t Size> std::string text_in(const char (&field)[Size]) {
  return {field, strnlen(field, Size)};
}

std::string reason_in(const failure_record &record) {
  constexpr std::string_view mark = "%zu";
  std::string text = text_in(record.text);
  if (record.kind == failure_kind::plain) return text;
  for (const uint64_t number : record.numbers)
    if (const size_t position = text.find(mark); position != std::string::npos)
      text.replace(position, mark.size(), std::to_string(number));
  return text;
}

} // namespace

failure_log::failure_log(device &owner, stream &line)
    : owner_(owner),
      claimed_(static_cast<uint32_t *>(owner.engine().allocate(memory_kind::device, sizeof(uint32_t)))),
      record_(static_cast<failure_record *>(
          claimed_ ? owner.engine().allocate(memory_kind::host, sizeof(failure_record)) : nullptr)) {
  if (!record_) {
    if (claimed_) owner.engine().release(memory_kind::device, claimed_);
    fail(error_kind::memory_allocation, "there is no room for the record of a kernel's failure.");
  }
  *record_ = {};
  const std::byte zero{};
  line.fill(claimed_, {&zero, 1}, sizeof(uint32_t));
}

failure_log &failure_log::for_graphs_on(device &owner) {
  const std::scoped_lock lock(logs_for_graphs().mutex);
  std::map<const device *, failure_log> &logs = logs_for_graphs().by_device;
  if (const auto found = logs.find(&owner); found != logs.end()) return found->second;
  stream &line = *logs_for_graphs().streams.emplace_back(owner.engine().open_stream(stream_priority::normal));
  failure_log &made = logs.try_emplace(&owner, owner, line).first->second;
  line.synchronize();
  return made;
}

failure_log *failure_log::find_for_graphs_on(const device &owner) {
  const std::scoped_lock lock(logs_for_graphs().mutex);
  const auto found = logs_for_graphs().by_device.find(&owner);
  return found == logs_for_graphs().by_device.end() ? nullptr : &found->second;
}

failure_channel failure_log::channel_for(const std::string &label) const {
  return {claimed_, record_, reinterpret_cast<uint64_t>(&label)};
}

bool failure_log::has_failure() {
  const std::scoped_lock lock(mutex_);
  return std::atomic_ref(record_->written).load() != record_->delivered;
}

void failure_log::deliver() {
  const std::scoped_lock lock(mutex_);
  const uint32_t written = std::atomic_ref(record_->written).load(std::memory_order_acquire);
  if (written == record_->delivered) return;
  const std::string place = text_in(record_->place);
  const error problem(
      record_->kind == failure_kind::out_of_heap ? error_kind::memory_allocation : error_kind::runtime,
      concat(*reinterpret_cast<const std::string *>(record_->kernel), " has failed",
             place.empty() ? "" : " at ", place, " on ", owner_.label(), ": ", reason_in(*record_)));
  std::atomic_ref(record_->delivered).store(written, std::memory_order_release);
  throw error(problem);
}

} // namespace falx::runtime
