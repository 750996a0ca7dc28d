#include "abi/kernel_links.hpp"

#include "abi/dynamic_casts.hpp"
#include "abi/fusion_plan.hpp"

#include <algorithm>
#include <deque>
#include <mutex>
#include <stdexcept>

namespace falx {
namespace {

[[noreturn]] void damaged() { throw damaged_image("its call targets contradict each other"); }

// Images with one salt have the same targets.
const std::vector<call_target> &targets_of(const image &home) {
  static std::mutex mutex;
  static auto &by_salt = *new std::map<std::string, std::vector<call_target>>;
  const std::scoped_lock lock(mutex);
  if (!by_salt.contains(home.salt)) by_salt[home.salt] = read_call_targets(home.call_targets);
  const std::vector<call_target> &targets = by_salt[home.salt];
  if (targets.size() != home.call_target_count) damaged();
  return targets;
}

// A target of one image.
struct entry {
  const image *home;
  uint32_t index;
  const call_target *target;

  entry(const image &home, uint32_t index) : home(&home), index(index) {
    if (index >= home.call_target_count) damaged();
    target = &targets_of(home)[index];
  }
  const call_target *operator->() const { return target; }
  std::string symbol(const char *suffix) const { return target->name + suffix + home->salt; }
};

template <class T> bool add_once(std::vector<T> &list, const T &element) {
  const bool is_new = std::ranges::find(list, element) == list.end();
  if (is_new) list.push_back(element);
  return is_new;
}

class linker {
public:
  linker(const image &home, const program_view &program) : program_(program) {
    // Where several files define a target, the first one's counts. Files with kernels offer more of it.
    list_entries(home);
    for (const bool only_offers : {false, true})
      for (const image *each : program.images)
        if (each != &home && (each->kernels.empty() && each->exports.empty()) == only_offers)
          list_entries(*each);
    result_.images = {&home};
  }

  kernel_links link(const kernel_description &kernel) && {
    const image &home = *result_.images.front();
    add_imports_of(home);
    pending_.emplace_back(&home, &kernel.calls);
    for (; !pending_.empty(); pending_.pop_front())
      add_needs(*pending_.front().first, *pending_.front().second);

    argument_layout &layout = result_.arguments = layout_for(kernel, result_.images);
    for (const auto &[key, constant] : constants_)
      if (std::ranges::count(layout.constants, key, &placed_constant::key) == 0)
        layout.constants.push_back({key, append_arguments(layout, constant.size, constant.alignment)});
    for (node &each : nodes_) {
      if (each.first->has_address) {
        each.linked.offset = append_arguments(layout, sizeof(void *), alignof(void *));
        result_.addresses.push_back({each.first.home, each.first.index, each.linked.offset});
      }
      layout.targets.push_back(std::move(each.linked));
    }
    result_.has_lookups = !lookups_.empty();
    return std::move(result_);
  }

private:
  struct node {
    entry first;
    std::optional<entry> definition;
    linked_target linked;
  };

  void list_entries(const image &home) {
    for (uint32_t index = 0; index < home.call_target_count; ++index) {
      const entry &each = entries_.emplace_back(home, index);
      if (each->is_defined && !each->is_local) definitions_.emplace(each->name, each);
      if (!each->classes.empty() && !each->classes.front().is_elsewhere)
        classes_.emplace(each->classes.front().key, each.target);
    }
  }

  const void *address_of(const entry &each) const {
    return each->has_address ? program_.address_of(*each.home, each.index) : nullptr;
  }

  // Two libraries may each have their own class of one name.
  std::optional<entry> definition_of(const entry &wanted) const {
    if (wanted->is_defined) return wanted;
    const auto [first, last] = definitions_.equal_range(wanted->name);
    if (first == last || wanted->is_local) return std::nullopt;
    const auto closeness = [&](const auto &named) {
      const entry &each = named.second;
      if (address_of(each) && address_of(wanted)) return address_of(each) == address_of(wanted) ? 3 : 0;
      return program_.share_a_binary(*each.home, *wanted.home) ? 2 : 1;
    };
    return std::ranges::max_element(first, last, {}, closeness)->second;
  }

  void add_imports_of(const image &home) {
    for (const image *each : images_needed_by(home, program_.images))
      if (each != &home && add_once(exporters_, each)) {
        add_once(result_.images, each);
        pending_.emplace_back(each, &each->calls_of_exports);
      }
  }

  uint32_t add_node(const entry &each) {
    const bool is_shared = each->has_address && !each->is_local;
    const auto [place, is_new] = positions_.try_emplace(
        {each->name, address_of(each), is_shared ? nullptr : each.home}, nodes_.size());
    if (!is_new) return place->second;
    node &added = nodes_.emplace_back(each, definition_of(each));
    if (!added.definition) return place->second;
    const entry &definition = *added.definition;
    if (definition->is_table) {
      added.linked.points = definition->points;
      for (const table_word &word : definition->words) added.linked.words.push_back({word.number});
    } else {
      added.linked.function = definition.symbol(function_suffix);
      added.linked.uses_doubles = definition->uses_doubles;
      if (add_once(result_.images, definition.home)) add_imports_of(*definition.home);
      pending_.emplace_back(definition.home, &definition->needs);
    }
    return place->second;
  }

  // For a target that code names.
  void add_named(const entry &each) {
    linked_target &linked = nodes_[add_node(each)].linked;
    if (each->has_address) add_once(linked.addresses, each.symbol(address_suffix));
    if (!each->is_defined && !each->is_table) add_once(linked.callees, each.symbol(function_suffix));
  }

  void add_slot(const entry &table, int64_t offset) {
    node &added = nodes_[add_node(table)];
    const entry definition = added.definition.value_or(table);
    const table_word *word = definition->word_at(offset);
    if (!word || word->function == table_word::no_function) return;
    const entry function(*definition.home, word->function);
    const uint32_t position = add_node(definition_of(function).value_or(function));
    added.linked.words[offset / table_word_bytes].function = position;
    if (!nodes_[position].definition) add_named(function);
  }

  void search_table(const entry &table, const lookup &wanted) {
    if (wanted.kind == lookup_kind::cast) {
      for (const cast_result &each :
           cast_results(*table.target, wanted.class_key, wanted.other_key, classes_))
        add_once(nodes_[add_node(table)].linked.casts, each);
      return;
    }
    if (wanted.kind == lookup_kind::member_pointer) {
      if (std::ranges::count(table->points, wanted.class_key, &address_point::class_key) == 0) return;
      for (int64_t offset = 0; const table_word *word = table->word_at(offset); offset += table_word_bytes)
        if (word->function != table_word::no_function)
          if (const auto found = definition_of({*table.home, word->function});
              found && (*found)->signature == wanted.signature)
            add_slot(table, offset);
      return;
    }
    for (const address_point &point : table->points) {
      const table_word *word = table->word_at(point.offset + wanted.offset);
      if (!word) continue;
      if (wanted.kind == lookup_kind::virtual_function) {
        if (point.class_key == wanted.class_key && word->function != table_word::no_function)
          add_slot(table, point.offset + wanted.offset);
      } else if (wanted.offset == offset_to_top ? word->number != 0
                                                : table->points.begin()->offset > -offset_to_top) {
        add_node(table);
      }
    }
  }

  void search(const lookup &wanted) {
    for (const entry &each : entries_) {
      if (wanted.kind != lookup_kind::function_pointer) {
        if (each->is_table) search_table(each, wanted);
      } else if (each->has_address && each->signature == wanted.signature) {
        add_named(each);
      }
    }
  }

  void add_needs(const image &home, const call_needs &needs) {
    for (const uint32_t index : needs.targets) add_named({home, index});
    for (const uint32_t index : needs.constants) {
      if (index >= home.constants.size()) damaged();
      constants_[home.constants[index].key] = home.constants[index];
    }
    for (const lookup &each : needs.lookups)
      if (lookups_.insert(each).second) search(each);
  }

  const program_view &program_;
  std::vector<entry> entries_;
  std::multimap<std::string_view, entry> definitions_;
  class_tables classes_;

  std::deque<std::pair<const image *, const call_needs *>> pending_;
  std::vector<const image *> exporters_; // whose SYCL_EXTERNAL functions may be called
  std::set<lookup> lookups_;
  std::map<uint64_t, constant_description> constants_;
  std::deque<node> nodes_;
  std::map<std::tuple<std::string_view, const void *, const image *>, uint32_t> positions_; // of the nodes
  kernel_links result_;
};

} // namespace

bool has_call_targets(const kernel_description &kernel, std::span<const image *const> images) {
  return !kernel.calls.empty() || std::ranges::any_of(images.subspan(1), [](const image *each) {
    return !each->calls_of_exports.empty();
  });
}

kernel_links link_kernel(const image &home, const kernel_description &kernel, const program_view &program) {
  std::vector<const image *> images = images_needed_by(home, program.images);
  if (has_call_targets(kernel, images)) return linker(home, program).link(kernel);
  return {layout_for(kernel, images), images};
}

} // namespace falx
