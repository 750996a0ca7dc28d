// What the standard libraries' lists, trees and hash tables leave to their shared libraries. The names and
// the layouts are those of their binary interfaces.
#include "devicelib/library_function.hpp"

namespace {

size_t prime_from(size_t number) {
  if (number <= 2) return number == 0 ? 0 : 2;
  for (number |= 1;; number += 2) {
    size_t divisor = 3;
    while (divisor * divisor <= number && number % divisor != 0) divisor += 2;
    if (divisor * divisor > number) return number;
  }
}

} // namespace

namespace std {

enum side : uint8_t { left, right };

// A red-black tree has a red header, whose parent is the root, and whose children are the first and last
// nodes.
struct _Rb_tree_node_base {
  uint32_t is_black;
  _Rb_tree_node_base *parent, *child[2];
};

namespace {

using node = _Rb_tree_node_base;

side opposite(side one) { return one == left ? right : left; }
side side_of(const node *child) { return child->parent->child[left] == child ? left : right; }
bool is_red(const node *each) { return each && !each->is_black; }

node *outermost(node *each, side towards) {
  while (each->child[towards]) each = each->child[towards];
  return each;
}

bool is_header(const node *each) { return is_red(each) && each->parent->parent == each; }

node *neighbour(const node *each, side towards) {
  if (is_header(each)) return each->child[opposite(towards)];
  if (each->child[towards]) return outermost(each->child[towards], opposite(towards));
  while (!is_header(each->parent) && side_of(each) == towards) each = each->parent;
  return each->parent;
}

// `heir` may be null.
void replace(node *old, node *heir, node &header) {
  (old->parent == &header ? header.parent : old->parent->child[side_of(old)]) = heir;
  if (heir) heir->parent = old->parent;
}

void adopt(node *parent, side place, node *child) {
  parent->child[place] = child;
  if (child) child->parent = parent;
}

// `top` moves down to that side.
void rotate(node *top, side towards, node &header) {
  node *rising = top->child[opposite(towards)];
  replace(top, rising, header);
  adopt(top, opposite(towards), rising->child[towards]);
  adopt(rising, towards, top);
}

// The paths through that child of `parent` lack one black node.
void restore_black_height(node *parent, side lacking, node &header) {
  while (parent != &header && !is_red(parent->child[lacking])) {
    const side far = opposite(lacking);
    if (is_red(parent->child[far])) {
      parent->child[far]->is_black = 1;
      parent->is_black = 0;
      rotate(parent, lacking, header);
    }
    node *sibling = parent->child[far];
    if (!is_red(sibling->child[left]) && !is_red(sibling->child[right])) {
      sibling->is_black = 0;
      lacking = side_of(parent);
      parent = parent->parent;
      continue;
    }
    if (!is_red(sibling->child[far])) {
      rotate(sibling, far, header);
      sibling = parent->child[far];
    }
    sibling->is_black = parent->is_black;
    parent->is_black = sibling->child[far]->is_black = 1;
    return rotate(parent, lacking, header);
  }
  if (node *top = parent == &header ? header.parent : parent->child[lacking]) top->is_black = 1;
}

} // namespace

node *_Rb_tree_increment(node *each) { return neighbour(each, right); }
const node *_Rb_tree_increment(const node *each) { return neighbour(each, right); }
node *_Rb_tree_decrement(node *each) { return neighbour(each, left); }
const node *_Rb_tree_decrement(const node *each) { return neighbour(each, left); }

void _Rb_tree_insert_and_rebalance(bool goes_left, node *added, node *parent, node &header) {
  *added = {0, parent, {}};
  if (parent == &header) {
    header.parent = header.child[left] = header.child[right] = added;
  } else {
    const side place = goes_left ? left : right;
    parent->child[place] = added;
    if (header.child[place] == parent) header.child[place] = added;
  }
  for (node *red = added; red != header.parent && is_red(red->parent);) {
    node *above = red->parent, *top = above->parent;
    const side near = side_of(above);
    top->is_black = 0;
    if (node *uncle = top->child[opposite(near)]; is_red(uncle)) {
      above->is_black = uncle->is_black = 1;
      red = top;
      continue;
    }
    if (side_of(red) != near) rotate(above, near, header);
    top->child[near]->is_black = 1;
    rotate(top, opposite(near), header);
    break;
  }
  header.parent->is_black = 1;
}

node *_Rb_tree_rebalance_for_erase(node *erased, node &header) {
  node *const ends[] = {header.child[left] == erased ? neighbour(erased, right) : header.child[left],
                        header.child[right] == erased ? neighbour(erased, left) : header.child[right]};
  // A node with two children gives its place and its colour to the next one, which leaves its own.
  node *leaving =
      erased->child[left] && erased->child[right] ? outermost(erased->child[right], left) : erased;
  node *parent = leaving->parent == erased ? leaving : leaving->parent;
  const side place = side_of(leaving);
  const bool was_black = leaving->is_black;
  replace(leaving, leaving->child[leaving->child[left] ? left : right], header);
  if (leaving != erased) {
    replace(erased, leaving, header);
    adopt(leaving, left, erased->child[left]);
    adopt(leaving, right, erased->child[right]);
    leaving->is_black = erased->is_black;
  }
  if (was_black) restore_black_height(parent, place, header);
  header.child[left] = ends[left];
  header.child[right] = ends[right];
  return erased;
}

// MurmurHash64A, as on the host, so that a kernel finds the strings in a table that the host has filled.
size_t _Hash_bytes(const void *bytes, size_t count, size_t seed) {
  constexpr size_t factor = 0xc6a4a7935bd1e995;
  const auto mix = [](size_t bits) { return bits ^ bits >> 47; };
  size_t hash = seed ^ count * factor, word = 0;
  for (size_t i = 0; i < count; ++i) {
    word |= size_t{static_cast<const unsigned char *>(bytes)[i]} << i % 8 * 8;
    if (i % 8 != 7) continue;
    hash = (hash ^ mix(word * factor) * factor) * factor;
    word = 0;
  }
  if (count % 8 != 0) hash = (hash ^ word) * factor;
  return mix(mix(hash) * factor);
}

namespace __detail {

// A list is a ring with one node that stands for its end.
struct _List_node_base {
  static void swap(_List_node_base &one, _List_node_base &other);
  void _M_transfer(_List_node_base *first, _List_node_base *end);
  void _M_reverse();
  void _M_hook(_List_node_base *position);
  void _M_unhook();

  _List_node_base *next, *previous;
};

namespace {

void link(_List_node_base *first, _List_node_base *second) {
  first->next = second;
  second->previous = first;
}

} // namespace

void _List_node_base::_M_hook(_List_node_base *position) {
  link(position->previous, this);
  link(this, position);
}

void _List_node_base::_M_unhook() { link(previous, next); } // NOLINT(readability-make-member-function-const)

void _List_node_base::_M_transfer(_List_node_base *first, _List_node_base *end) {
  if (this == end || first == end) return;
  _List_node_base *last = end->previous;
  link(first->previous, end);
  link(previous, first);
  link(last, this);
}

void _List_node_base::_M_reverse() {
  _List_node_base *each = this;
  do {
    *each = {each->previous, each->next};
    each = each->previous;
  } while (each != this);
}

void _List_node_base::swap(_List_node_base &one, _List_node_base &other) {
  const auto take = [](_List_node_base &heir, _List_node_base ends, const _List_node_base &old) {
    const bool is_empty = ends.next == &old;
    link(&heir, is_empty ? &heir : ends.next);
    link(is_empty ? &heir : ends.previous, &heir);
  };
  const _List_node_base of_one = one;
  take(one, other, other);
  take(other, of_one, one);
}

struct _Prime_rehash_policy {
  struct verdict {
    bool grows;
    size_t buckets;
  };

  size_t _M_next_bkt(size_t least) const;
  verdict _M_need_rehash(size_t buckets, size_t elements, size_t added) const;

  size_t room_of(size_t buckets) const {
    return static_cast<size_t>(static_cast<float>(buckets) * most_load);
  }

  float most_load;
  mutable size_t room; // for elements, without more buckets
};

size_t _Prime_rehash_policy::_M_next_bkt(size_t least) const {
  const size_t buckets = prime_from(least);
  room = room_of(buckets);
  return buckets == 0 ? 1 : buckets;
}

_Prime_rehash_policy::verdict _Prime_rehash_policy::_M_need_rehash(size_t buckets, size_t elements,
                                                                   size_t added) const {
  if (elements + added <= room) return {};
  room = room_of(buckets);
  if (elements + added <= room) return {};
  const size_t needed = static_cast<size_t>(static_cast<float>(elements + added) / most_load) + 1;
  return {true, _M_next_bkt(needed > 2 * buckets ? needed : 2 * buckets)};
}

} // namespace __detail

inline namespace __1 {
size_t __next_prime(size_t least) { return prime_from(least); }
} // namespace __1

} // namespace std
