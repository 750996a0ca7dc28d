#include "backends/level_zero/natives.hpp"

#include "backends/level_zero/list_stream.hpp"
#include "backends/level_zero/native_contents.hpp"
#include "backends/level_zero/native_programs.hpp"

namespace falx::level_zero {
namespace {

// An event of the program's own.
class adopted_event final : public fence {
public:
  explicit adopted_event(void *handle) : event_{handle} {}

  void take_ownership() { owned_.reset(event_.handle); }

  bool reached() override { return event_.is_reached(); }
  void wait() override { event_.wait(); }
  uint64_t nanoseconds() override { fail(error_kind::invalid, "an adopted ze_event_handle_t is not timed"); }
  uint64_t nanoseconds_since(fence &) override { return nanoseconds(); }
  void *native() const override { return event_.handle; }

private:
  event event_;
  owned_event owned_;
};

// For an allocation, a module or a kernel. Falx uses a context until the process ends.
struct destroyer_if_owned {
  void operator()(void *object) const {
    if (!is_owned) return;
    if (kind == native_kind::memory)
      driver.zeMemFree.unchecked(context, object);
    else
      (kind == native_kind::kernel ? driver.zeKernelDestroy : driver.zeModuleDestroy).unchecked(object);
  }

  native_kind kind;
  void *context;
  bool is_owned = false;
};

class level_zero_natives final : public native_access {
public:
  explicit level_zero_natives(level_zero_executor &engine) : engine_(engine), owner_(*engine.gpu().owner) {}

  native_object keep(native_kind kind, void *object) override {
    return {object, destroyer_if_owned{kind, owner_.handle()}};
  }
  native_contents *contents() override { return contents_.get(); }
  native_programs *programs() override { return programs_.get(); }

  std::optional<void *> platform() override { return owner_.platform(); }
  void *device() override { return engine_.gpu().handle; }
  std::optional<void *> context() override { return owner_.handle(); }

  bool move_to_context(void *native, route &copy) override {
    static auto &mutex = *new std::mutex;
    static auto &contexts = *new std::map<void *, std::shared_ptr<level_zero::context>>;
    if (owner_.is(native)) return false;
    const std::scoped_lock lock(mutex);
    std::shared_ptr<level_zero::context> &shared = contexts[native];
    if (!shared) shared = std::make_shared<level_zero::context>(owner_.platform(), native);
    const std::shared_ptr<level_zero_executor> moved = engine_.in_context(shared);
    copy.engine = moved;
    copy.natives = make_native_access(*moved);
    return true;
  }

  // Older drivers tell neither a list's device nor whether it is in order.
  std::optional<adopted_stream> adopt_stream(void *native) override {
    std::unique_ptr<stream> adopted = engine_.make_stream(native, false);
    adopted->native(); // the program has it already
    return adopted_stream{std::move(adopted)};
  }
  std::shared_ptr<fence> adopt_event(void *native) override {
    return std::make_shared<adopted_event>(native);
  }

  void own_stream(stream &adopted) override { static_cast<list_stream &>(adopted).list().take_ownership(); }
  void own_event(fence &adopted) override { static_cast<adopted_event &>(adopted).take_ownership(); }
  void own_object(const native_object &kept) override {
    std::get_deleter<destroyer_if_owned>(kept)->is_owned = true;
  }

private:
  level_zero_executor &engine_;
  level_zero::context &owner_;
  std::unique_ptr<native_contents> contents_ = make_native_contents(engine_);
  std::unique_ptr<native_programs> programs_ = make_native_programs(engine_);
};

} // namespace

std::shared_ptr<native_access> make_native_access(level_zero_executor &engine) {
  return std::make_shared<level_zero_natives>(engine);
}

} // namespace falx::level_zero
