#include "backends/gpu/graph_cache.hpp"

#include "device/trace.hpp"

#include <bit>
#include <utility>

namespace falx::gpu {
namespace {

constexpr size_t most_nodes = 32768;
constexpr size_t most_structures = 8192;
constexpr size_t most_of_one_structure = 4;
constexpr uint64_t launches_that_pay = 4;

// A node continues the lane of the first node before it that no other has continued.
std::vector<uint32_t> lanes_of(const std::vector<graph_node> &nodes) {
  std::vector<uint32_t> lanes;
  std::vector<bool> is_continued(nodes.size());
  uint32_t count = 0;
  for (const graph_node &node : nodes) {
    const auto open =
        std::ranges::find_if(node.after, [&](uint32_t earlier) { return !is_continued[earlier]; });
    if (open != node.after.end()) is_continued[*open] = true;
    lanes.push_back(open == node.after.end() ? count++ : lanes[*open]);
  }
  return lanes;
}

bool is_launch(const graph_node &node) { return std::holds_alternative<launch_request>(node.work); }

} // namespace

// Other instances may still use a block that is outgrown, so it stays. Doubling bounds that waste.
void *graph_cache::scratch_for(const graph_node &node, uint32_t lane) {
  const auto *launch = std::get_if<launch_request>(&node.work);
  if (!launch || launch->scratch_bytes == 0) return nullptr;
  if (lane >= scratch_.size()) scratch_.resize(lane + 1);
  if (launch->scratch_bytes <= scratch_[lane].bytes) return scratch_[lane].memory;
  const size_t bytes = std::bit_ceil(launch->scratch_bytes);
  void *memory = memory_.allocate(memory_kind::device, bytes);
  if (!memory)
    fail(error_kind::memory_allocation, "there is no room for the ", bytes,
         " bytes that its reductions need");
  const std::byte zero{};
  line_.fill(memory, {&zero, 1}, sizeof(reduction_scratch));
  scratch_[lane] = {memory, bytes};
  return memory;
}

void graph_cache::order::carry_out(vendor_calls &gpu) try {
  gpu.enter();
  const std::vector<graph_node> &nodes = made.current->nodes();
  made.native = gpu.make_graph();
  std::vector<void *> after;
  for (const graph_node &node : nodes) {
    after.clear();
    for (const uint32_t earlier : node.after) after.push_back(made.nodes[earlier]);
    void *own = scratch[made.nodes.size()];
    const bool is_behind_launch =
        is_launch(node) && after.size() == 1 && is_launch(nodes[node.after.front()]);
    made.nodes.push_back(is_behind_launch ? made.native->add_behind_launch(node, own, after.front())
                                          : made.native->add(node, own, after));
    made.names_memory |= std::holds_alternative<graph_node::copy>(node.work) ||
                         std::holds_alternative<graph_node::fill>(node.work);
  }
  made.names_memory |= made.native->launches_name_memory();
  made.native->instantiate();
  trace::log(trace::kernels, "made a driver's graph of ", nodes.size(), " nodes");
  is_done = true;
} catch (const error &) {
  failure = std::current_exception();
  is_done = true;
}

void graph_cache::place_order(structure_record &record, const std::shared_ptr<const work_graph> &graph) {
  const auto next = std::make_shared<order>();
  next->made = {graph, nullptr, {}, lanes_of(graph->nodes()), driver_frees};
  for (const graph_node &node : graph->nodes())
    next->scratch.push_back(scratch_for(node, next->made.lanes[next->scratch.size()]));
  record.ordered = next;
  if (const auto run_later = graph->policy().run_later)
    run_later([next, &gpu = gpu_] { next->carry_out(gpu); });
  else
    next->carry_out(gpu_);
}

graph_cache::instance_list::iterator graph_cache::collect_order(structure_record &record) {
  if (!record.ordered || !record.ordered->is_done) return instances_.end();
  const std::shared_ptr<order> done = std::move(record.ordered);
  if (done->failure) std::rethrow_exception(done->failure);
  const size_t size = done->made.nodes.size();
  while (!instances_.empty() && (node_count_ + size > most_nodes || instances_.size() >= most_structures / 2))
    drop(std::prev(instances_.end()));
  node_count_ += size;
  return record.instances.emplace_back(instances_.insert(instances_.begin(), std::move(done->made)));
}

bool graph_cache::update(instance &kept, const std::shared_ptr<const work_graph> &graph) {
  if (kept.names_memory && kept.frees != driver_frees) return false;
  if (kept.current == graph) return true;
  const std::vector<graph_node> &before = kept.current->nodes(), &nodes = graph->nodes();
  if (before.size() != nodes.size()) return false;
  for (size_t index = 0; index < nodes.size(); ++index) {
    const graph_node &node = nodes[index];
    if (before[index].after != node.after || before[index].work.index() != node.work.index()) return false;
    if (!has_same_work(before[index], node) &&
        !kept.native->update(kept.nodes[index], before[index], node, scratch_for(node, kept.lanes[index])))
      return false;
  }
  kept.current = graph;
  return true;
}

// Its own, or else one whose work graph will not come again, or else the oldest if there are enough.
graph_cache::instance_list::iterator graph_cache::find(const structure_record &record,
                                                       const work_graph &graph) {
  for (const auto each : record.instances)
    if (each->current.get() == &graph) return each;
  for (const auto each : record.instances)
    if (each->current.use_count() == 1) return each;
  return record.instances.size() < most_of_one_structure ? instances_.end() : record.instances.front();
}

void graph_cache::drop(instance_list::iterator kept) {
  structure_record &record = structures_.at(kept->current->structure());
  std::erase(record.instances, kept);
  record.runs = 0;
  record.patience = kept->launches < launches_that_pay ? 2 * record.patience + 1 : 0;
  node_count_ -= kept->current->nodes().size();
  auto &[launched, native] = dropped_.emplace_back(nullptr, std::move(kept->native));
  instances_.erase(kept);
  launched = line_.insert_fence(false);
  while (!dropped_.empty() && (!dropped_.front().first || dropped_.front().first->reached()))
    dropped_.pop_front();
}

bool graph_cache::has_earned_instance(structure_record &record,
                                      const std::shared_ptr<const work_graph> &graph) {
  if (!gpu_.updates_graphs()) {
    const std::shared_ptr<const work_graph> last = std::exchange(record.last, graph);
    if (last && last != graph && !std::ranges::equal(last->nodes(), graph->nodes(), has_same_work))
      record.runs = 0;
  }
  return record.runs++ >= graph->policy().plain_runs + record.patience;
}

bool graph_cache::launch(const std::shared_ptr<const work_graph> &graph) {
  const size_t size = graph->nodes().size();
  if (size < 2) return false;
  gpu_.enter();
  if (structures_.size() > most_structures)
    std::erase_if(structures_, [](const auto &each) { return each.second.instances.empty(); });
  structure_record &record = structures_[graph->structure()];
  auto chosen = find(record, *graph);
  try {
    if (chosen == instances_.end()) {
      if (!record.ordered && has_earned_instance(record, graph)) place_order(record, graph);
      chosen = collect_order(record);
      if (chosen == instances_.end()) return false;
    }
    if (!update(*chosen, graph)) {
      drop(std::exchange(chosen, instances_.end()));
      return false;
    }
    instances_.splice(instances_.begin(), instances_, chosen);
    chosen->native->launch(line_.native());
    ++chosen->launches;
    return true;
  } catch (const error &problem) {
    // If the device has failed, the nodes meet that too.
    trace::log(trace::kernels, "a graph of ", size, " nodes runs node by node: ", problem.cause());
    record.runs = 0;
    record.patience = 2 * record.patience + 1;
    if (chosen != instances_.end()) drop(chosen);
    return false;
  }
}

} // namespace falx::gpu
