#include "backends/gpu/messages.hpp"

#include "device/error.hpp"
#include "os/floating_point.hpp"

#include <bit>
#include <cstdio>
#include <utility>

namespace falx::gpu {
namespace {

// A record that a faulty kernel has overwritten reads as zeros past its end.
class record_cursor {
public:
  explicit record_cursor(std::span<const uint64_t> words) : rest_(words) {}

  uint64_t word() {
    const uint64_t value = rest_.empty() ? 0 : rest_.front();
    skip(1);
    return value;
  }

  std::string string() {
    const std::string_view all(reinterpret_cast<const char *>(rest_.data()), rest_.size_bytes());
    const std::string_view text = all.substr(0, all.find('\0'));
    skip(text.size() / sizeof(uint64_t) + 1);
    return std::string(text);
  }

private:
  void skip(size_t count) { rest_ = rest_.subspan(std::min(count, rest_.size())); }

  std::span<const uint64_t> rest_;
};

template <class T> std::string convert(const std::string &conversion, T value) {
  std::string text(std::max(0, std::snprintf(nullptr, 0, conversion.c_str(), value)), '\0');
  std::snprintf(text.data(), text.size() + 1, conversion.c_str(), value);
  return text;
}

std::string convert_next(const std::string &conversion, record_cursor &arguments) {
  const char letter = conversion.back();
  if (letter == '%') return "%";
  if (letter == 's') return convert(conversion, arguments.string().c_str());
  const uint64_t word = arguments.word();
  if (letter == 'n') return "";
  if (letter == 'p') return convert(conversion, reinterpret_cast<void *>(word));
  if (std::string_view("fFeEgGaA").find(letter) != std::string_view::npos)
    return convert(conversion, std::bit_cast<double>(word));
  return conversion.find_first_of("ljzt") == std::string::npos ? convert(conversion, static_cast<int>(word))
                                                               : convert(conversion, word);
}

} // namespace

std::string format_message(std::span<const uint64_t> record) {
  const os::default_floating_point environment; // snprintf follows the rounding mode
  record_cursor arguments(record);
  std::string text, conversion;
  for (const char letter : arguments.string()) {
    if (conversion.empty()) {
      (letter == '%' ? conversion : text) += letter;
    } else if (letter == '*') {
      const auto number = static_cast<int>(arguments.word());
      if (number < 0 && conversion.ends_with('.'))
        conversion.pop_back(); // a negative precision is none
      else
        conversion += std::to_string(number);
    } else if (ends_conversion(letter)) {
      if (letter == 's') std::erase(conversion, 'l'); // the record has bytes
      text += convert_next(std::exchange(conversion, {}) + letter, arguments);
    } else if (letter != 'L' && letter != '$') { // the record has neither long doubles nor positions
      conversion += letter;
    }
  }
  return text;
}

void message_reader::reset_counters() {
  if (!buffer_->on_device)
    buffer_->on_device =
        static_cast<message_counters *>(device_.allocate(memory_kind::device, sizeof(message_counters)));
  if (!buffer_->on_device)
    fail(error_kind::memory_allocation, "the device has no room to count what the kernel may print.");
  const std::byte zero{}, one{1};
  line_->fill(buffer_->on_device, {&zero, 1}, sizeof(message_counters));
  line_->fill(&buffer_->on_device->window.is_fixed, {&one, 1}, sizeof(uint32_t));
  are_counters_zero_ = true;
}

void message_reader::open() {
  if (!buffer_) {
    void *memory = device_.allocate(memory_kind::host, sizeof(message_buffer));
    if (!memory) fail(error_kind::memory_allocation, "the host has no room for what the kernel may print.");
    buffer_ = new (memory) message_buffer{};
  }
  buffer_->window.is_fixed = !sees_host_writes_;
  if (!sees_host_writes_ && line_ && !are_counters_zero_) reset_counters();
  poll_.emplace(buffer_->window, [this] {
    const std::scoped_lock lock(printing_);
    const std::atomic_ref start(buffer_->window.start);
    if (std::atomic_ref(buffer_->used) - start < message_buffer::capacity) return false;
    print_written();
    if (delivered_ < message_buffer::capacity) return false;
    const uint32_t next = start + delivered_;
    clear();
    start.store(next, std::memory_order_release);
    return true;
  });
}

void message_reader::print_written() {
  while (delivered_ < message_buffer::capacity) {
    const uint64_t size = std::atomic_ref(buffer_->words[delivered_]).load(std::memory_order_acquire);
    if (size == 0 || size > message_buffer::capacity) break;
    const std::span<const uint64_t> record(&buffer_->words[delivered_] + 1, size - 1);
    const bool is_assertion = record_cursor(record).string() == assertion_format;
    const std::string text = format_message(record);
    std::fwrite(text.data(), 1, text.size(), is_assertion ? stderr : stdout);
    has_asserted_ |= is_assertion;
    delivered_ += size;
  }
}

void message_reader::clear() {
  std::fflush(stdout);
  std::fill_n(buffer_->words, std::exchange(delivered_, 0), 0);
}

uint64_t message_reader::launches_so_far() {
  if (launches_ == 0) return 0;
  const std::scoped_lock lock(mutex_);
  return launches_;
}

void message_reader::deliver_after(uint64_t ended_launches) {
  if (launches_ == 0) return;
  const std::scoped_lock lock(mutex_);
  const bool all_ended = ended_launches == launches_;
  if (all_ended) poll_.reset();
  const std::scoped_lock while_printing(printing_);
  print_written();
  if (has_asserted_) abort_for_assertion();
  if (all_ended && (buffer_->used != 0 || delivered_ != 0)) {
    if (buffer_->used - buffer_->window.start > delivered_) {
      report_dropped_output("Wait for the queue after each MiB of printf's output.");
      delivered_ = std::size(buffer_->words);
    }
    clear();
    buffer_->used = buffer_->window.start = 0;
    are_counters_zero_ = false;
  }
  if (std::atomic_ref(buffer_->failed).load() != 0) {
    std::fflush(stdout);
    std::atomic_ref(buffer_->failed).store(0);
    fail(error_kind::runtime, "a kernel has trapped");
  }
}

} // namespace falx::gpu
