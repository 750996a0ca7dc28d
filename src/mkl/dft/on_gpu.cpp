// Transforms through cuFFT or hipFFT. An array whose layout they cannot take is copied to or from a packed
// one.
#include "mkl/dft/dft.hpp"
#include "mkl/gpu_library.hpp"

namespace falx::mkl {
namespace {

// Element (b, x, y, z) is at b * distance + ((x * sizes[1] + y) * sizes[2] + z) * step.
struct embedding {
  std::array<long long, 3> sizes{};
  long long step = 1, distance = 0;

  auto operator<=>(const embedding &) const = default;
};

// Without the outer axes of one element.
std::vector<int> axes_of(const signal &data) {
  std::vector<int> axes;
  for (const int axis : {1, 2, 3})
    if (axis == 3 || data.counts[axis] > 1) axes.push_back(axis);
  return axes;
}

bool has_gaps(const signal &data) {
  const signal packed = packed_like(data);
  for (int axis = 0; axis < 4; ++axis)
    if (data.counts[axis] > 1 && data.steps[axis] != packed.steps[axis]) return true;
  return false;
}

std::optional<embedding> embed(const signal &data, bool is_real_transform) {
  const uintptr_t start = reinterpret_cast<uintptr_t>(data.real_parts.data) + data.real_parts.origin;
  // With other steps, a real transform may overwrite its input.
  if (data.is_split || start % (2 * data.real_bytes()) != 0 || data.steps[3] < 1 ||
      (is_real_transform && data.steps[3] != 1))
    return std::nullopt;
  const std::vector<int> axes = axes_of(data);
  embedding result{{data.counts[axes[0]]}, data.steps[3], data.steps[0]};
  for (size_t place = axes.size() - 1; place > 0; --place) {
    const int64_t outer = data.steps[axes[place - 1]], inner = data.steps[axes[place]];
    if (outer % inner != 0 || outer / inner < data.counts[axes[place]]) return std::nullopt;
    result.sizes[place] = outer / inner;
  }
  if (data.counts[0] > 1) return result.distance > 0 ? std::optional(result) : std::nullopt;
  result.distance = result.sizes[0] * data.steps[axes[0]];
  if (!data.is_complex && axes.size() == 1) result.distance = result.distance / 2 * 2 + 2;
  return result;
}

// Its work area comes from each call, so calls on several streams can overlap.
template <class Handle> class library_plan {
public:
  library_plan(const library &fft, const sycl::device &device) : fft_(fft), device_(device) {
    make_current(device);
    invoke(fft.find("Create"), &handle_);
  }
  library_plan(const library_plan &) = delete;
  library_plan &operator=(const library_plan &) = delete;
  // It waits for the device.
  ~library_plan() {
    run_or_report([&] { make_current(device_); });
    fft_.find("Destroy").call<int>(handle_);
  }

  void make(const transform &wanted, embedding in, embedding out) {
    constexpr const char *names[] = {"ExecC2C", "ExecR2C", "ExecC2R", "ExecZ2Z", "ExecD2Z", "ExecZ2D"};
    constexpr int types[] = {0x29, 0x2a, 0x2c, 0x69, 0x6a, 0x6c};
    const int kind = 3 * wanted.in.is_double + !wanted.in.is_complex + 2 * !wanted.out.is_complex;
    std::vector<long long> lengths;
    for (const int axis : axes_of(wanted.in)) lengths.push_back(wanted.length(axis));
    invoke(fft_.find("SetAutoAllocation"), handle_, 0);
    invoke(fft_.find("MakePlanMany64"), handle_, static_cast<int>(lengths.size()), lengths.data(),
           in.sizes.data(), in.step, in.distance, out.sizes.data(), out.step, out.distance, types[kind],
           wanted.in.counts[0], &work_bytes_);
    execute_ = fft_.find(names[kind]);
    is_complex_ = kind % 3 == 0;
  }

  size_t work_bytes() const { return work_bytes_; }

  void enqueue(void *stream, void *work_area, void *in, void *out, bool is_backward) {
    const std::scoped_lock lock(mutex_);
    if (stream != stream_) invoke(fft_.find("SetStream"), handle_, stream);
    stream_ = stream;
    if (work_area) invoke(fft_.find("SetWorkArea"), handle_, work_area);
    if (is_complex_)
      invoke(execute_, handle_, in, out, is_backward ? 1 : -1);
    else
      invoke(execute_, handle_, in, out);
  }

private:
  const library &fft_;
  sycl::device device_;
  Handle handle_{};
  symbol execute_;
  size_t work_bytes_ = 0;
  bool is_complex_ = false;
  std::mutex mutex_;
  void *stream_ = nullptr;
};

template <class Handle> class gpu_transformer final : public transformer {
public:
  gpu_transformer(const library &fft, sycl::device device) : fft_(fft), device_(std::move(device)) {}

  void prepare(const transform &wanted) override { route_for(wanted); }

  void run(sequence &work, const transform &wanted) override {
    const route chosen = route_for(wanted);
    const signal in = chosen.copies_input ? temporary_like(work, wanted.in) : wanted.in;
    const signal out = chosen.copies_output ? temporary_like(work, wanted.out) : wanted.out;
    if (chosen.copies_input) copy_scaled(work, wanted.in, in);
    const size_t work_bytes = chosen.plan->work_bytes();
    void *large_area = work_bytes > gpu_stream::most_kept_bytes ? work.temporary(work_bytes).data : nullptr;
    work.submit([&](sycl::handler &group) {
      run_on_gpu(work, group,
                 [=, plan = chosen.plan, from = address_in(group, in.real_parts),
                  to = address_in(group, out.real_parts),
                  is_backward = wanted.is_backward](gpu_stream &stream) {
                   void *area = large_area || work_bytes == 0 ? large_area : stream.workspace(work_bytes);
                   plan->enqueue(stream.native(), area, from, to, is_backward);
                 });
    });
    if (chosen.copies_output || wanted.scale != 1) copy_scaled(work, out, wanted.out, wanted.scale);
  }

private:
  struct route {
    std::shared_ptr<library_plan<Handle>> plan;
    bool copies_input, copies_output;
  };

  route route_for(const transform &wanted) {
    const bool is_real = !wanted.in.is_complex || !wanted.out.is_complex;
    // A transform to real numbers overwrites its input.
    const auto in =
        wanted.out.is_complex || wanted.may_destroy_input ? embed(wanted.in, is_real) : std::nullopt;
    // It may also write in the gaps of its output.
    const auto out = wanted.out.is_complex || wanted.in_place || !has_gaps(wanted.out)
                         ? embed(wanted.out, is_real)
                         : std::nullopt;
    const auto or_packed = [&](const std::optional<embedding> &own, const signal &data) {
      return own ? *own : embed(packed_like(data), is_real).value_or(embedding());
    };
    const std::tuple key(or_packed(in, wanted.in), or_packed(out, wanted.out), wanted.in.is_complex);
    const std::scoped_lock lock(mutex_);
    auto &plan = plans_[key];
    if (!plan) {
      auto made = std::make_shared<library_plan<Handle>>(fft_, device_);
      made->make(wanted, std::get<0>(key), std::get<1>(key));
      plan = std::move(made);
    }
    return {plan, !in, !out};
  }

  const library &fft_;
  sycl::device device_;
  std::mutex mutex_;
  std::map<std::tuple<embedding, embedding, bool>, std::shared_ptr<library_plan<Handle>>> plans_;
};

} // namespace

std::unique_ptr<transformer> make_gpu_transformer(const sycl::queue &queue) {
  const auto backend = static_cast<backend_kind>(queue.get_backend());
  const library *fft = library_for(backend, domain::dft);
  if (!fft) return nullptr;
  if (backend == backend_kind::cuda) return std::make_unique<gpu_transformer<int>>(*fft, queue.get_device());
  return std::make_unique<gpu_transformer<void *>>(*fft, queue.get_device());
}

} // namespace falx::mkl
