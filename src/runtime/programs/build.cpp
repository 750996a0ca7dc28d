#include "runtime/programs/build.hpp"

#include "abi/hash.hpp"
#include "device/switches.hpp"
#include "device/trace.hpp"
#include "device/trace_file.hpp"
#include "runtime/checking.hpp"
#include "runtime/programs/code_generator.hpp"
#include "runtime/programs/disk_cache.hpp"
#include "runtime/programs/precompiled.hpp"

#include <cassert>

namespace falx::runtime {
namespace {

constexpr const char *family_tags[] = {".cpu.", ".nvidia.", ".opencl.", ".amd."};

std::vector<stored_module> modules_of(const kernel_code &code, const device &target) {
  return modules_for(images_needed_by(code.home()), code.index(), target.facts().architecture);
}

void add_bitcode(codegen_request &request, const std::vector<stored_module> &modules) {
  request.modules.clear();
  for (const stored_module &each : modules) request.modules.emplace_back(each.bitcode);
}

codegen_request request_for(kernel_code &code, device &target, std::span<const known_word> known) {
  static const bool vectorise = switched_on("FALX_VECTORIZE");
  codegen_request request{target.engine().target(),
                          code.description_on(target),
                          code.arguments(),
                          {known.begin(), known.end()},
                          {}};
  request.vectorise = vectorise;
  request.check = is_checked();
  request.architecture_number = target.facts().architecture_number;
  request.kernel.sub_group_size = code.sub_group_size_on(target);
  return request;
}

// It is the request, with each module's hash standing for the module.
std::string cache_key(codegen_request request, const std::vector<stored_module> &modules) {
  for (const stored_module &each : modules) request.modules.emplace_back(each.content_hash);
  return concat(entry_symbol(request.kernel), family_tags[static_cast<size_t>(request.target.family)],
                content_hash(write_request(request) + code_generator_identity()));
}

std::string plan_key(kernel_code &code, device &target) {
  return cache_key(request_for(code, target, {}), modules_of(code, target)) + ".plan";
}

// Neither LLVM nor a driver can vectorise every kernel. The scalar path gives the same results.
template <class Finish> std::string compile_in_any_form(codegen_request request, Finish finish) {
  try {
    return finish(generate_code(request));
  } catch (const not_vectorised &) {
    assert(request.vectorise);
  } catch (const error &problem) {
    const bool is_about_selection =
        std::string_view(problem.what()).find("Cannot select") != std::string_view::npos;
    if (request.target.family != target_family::cpu || !request.vectorise || !is_about_selection) throw;
  }
  request.vectorise = false;
  return finish(generate_code(request));
}

// The cache cannot tell what such a kernel is linked with.
std::unique_ptr<program> build_linked(const kernel_code &code, device &target, codegen_request request) {
  request.imports = true;
  add_bitcode(request, modules_of(code, target));
  const auto link = [&](const std::string &generated) { return code.linker()(target, generated); };
  return target.engine().load(compile_in_any_form(request, link), {}, entry_symbol(request.kernel));
}

std::unique_ptr<program> build_request(const kernel_code &code, device &target, codegen_request request,
                                       build_effort effort, std::string &origin) {
  origin = "compiled, and linked with OpenCL C";
  if (code.linker())
    return effort == build_effort::compile ? build_linked(code, target, std::move(request)) : nullptr;
  executor &engine = target.engine();
  const std::vector<stored_module> modules = modules_of(code, target);
  const std::string symbol = entry_symbol(request.kernel);
  const std::string key = cache_key(request, modules);
  origin = "found in the cache";

  const disk_cache &cache = disk_cache::standard();
  const auto load_cached = [&]() -> std::unique_ptr<program> {
    const std::optional<cache_entry> cached = cache.find(key);
    try {
      return cached ? engine.load(cached->binary, cached->file, symbol) : nullptr;
    } catch (const error &) {
      return nullptr; // compiling again shows whether the fault is real
    }
  };
  if (std::unique_ptr<program> found = load_cached(); found || effort == build_effort::cached_only)
    return found;
  const os::file_lock compiling = cache.lock(key);
  if (std::unique_ptr<program> found = load_cached()) return found;

  add_bitcode(request, modules);
  const std::optional<std::string> stored =
      has_code_generator() ? std::nullopt : find_precompiled(modules.front().content_hash, request);
  const auto finish = [&](std::string generated) { return engine.finish_compiling(std::move(generated)); };
  const std::string binary = stored ? finish(*stored) : compile_in_any_form(std::move(request), finish);
  origin =
      cache.folder().empty() ? "compiled, as the cache is off" : "compiled, as the cache had no such code";
  if (stored) origin = "compiled ahead of time";
  return engine.load(binary, cache.store(key, binary), symbol);
}

std::string spell_variant(std::span<const known_word> known) {
  const auto size = known_group_size(known);
  if (!size) return "for any launch";
  return concat("for work-groups of ", (*size)[0] * (*size)[1] * (*size)[2],
                known_global_size(known) ? ", this range" : "", " and ", known.size(), " facts in all");
}

void trace_build(const program &built, const device &target, const codegen_request &request,
                 const std::string &origin, uint64_t start) {
  const uint64_t end = os::monotonic_nanoseconds();
  const std::string detail = concat(
      origin, "; ", spell_variant(request.known), " on ", target.selector(),
      request.promotion ? concat("; ", request.promotion->bytes, " bytes of host memory are arguments") : "",
      built.remark.empty() ? "" : "; ", built.remark);
  trace::log(trace::kernels, built.label, ": ", detail, " [", (end - start) / 1000, " us]");
  if (trace::on(trace::records))
    trace::append({.what = trace::record::build, .start = start, .end = end}, built.label, detail);
}

} // namespace

std::unique_ptr<program> build(kernel_code &code, device &target, std::span<const known_word> known,
                               const std::optional<promotion_plan> &promotion, build_effort effort) {
  try {
    const uint64_t start = os::monotonic_nanoseconds();
    const device_facts &facts = target.facts();
    codegen_request request = request_for(code, target, known);
    request.promotion = promotion;
    if (promotion) request.arguments = promoted_layout(request.arguments, *promotion);
    std::string origin;
    std::unique_ptr<program> built = build_request(code, target, request, effort, origin);
    // Registers are limited only for the kernels that would otherwise have too many for their work-groups.
    const auto size = known_group_size(known);
    request.limit_registers =
        built && built->max_group_size < (size ? (*size)[0] * (*size)[1] * (*size)[2] : facts.max_group_size);
    if (request.limit_registers) built = build_request(code, target, request, effort, origin);
    if (built) built->label = code.label();
    if (built && trace::on(trace::kernels | trace::records))
      trace_build(*built, target, request, origin, start);
    return built;
  } catch (const error &problem) {
    fail(problem.kind(), code.label(), " cannot be compiled for ", target.label(), ": ", problem.cause());
  }
}

std::optional<std::string> find_plan(kernel_code &code, device &target) {
  std::optional<cache_entry> cached = disk_cache::variant_lists().find(plan_key(code, target));
  return cached ? std::optional(std::move(cached->binary)) : std::nullopt;
}

std::string make_plan(kernel_code &code, device &target, std::span<const known_word> host_pointers) {
  codegen_request request = request_for(code, target, host_pointers);
  request.wants_plan = true;
  add_bitcode(request, modules_of(code, target));
  std::string plan = generate_code(request);
  disk_cache::variant_lists().store(plan_key(code, target), plan);
  return plan;
}

} // namespace falx::runtime
