// Each part of the standard library gives a kernel what it gives the host. An argument selects parts by name.
#include <sycl/sycl.hpp>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <charconv>
#include <cinttypes>
#include <cstring>
#include <deque>
#include <list>
#include <memory>
#include <numeric>
#include <random>
#include <ranges>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <variant>
#include <vector>

namespace {

// What a work-item has found. Each part adds to it in a fixed order.
struct results {
  static constexpr int capacity = 128;

  template <class... T> void operator()(T... value) { ((values[count++] = static_cast<double>(value)), ...); }
  void digest(const auto &range) {
    unsigned hash = 0;
    for (const auto &each : range) hash = hash * 31 + static_cast<unsigned>(each);
    (*this)(hash);
  }

  int count = 0;
  double values[capacity];
};

std::string_view wanted;
int failures = 0;

template <class Part> void check(std::string_view name, Part part) {
  constexpr unsigned seeds = 48;
  if (name.find(wanted) == std::string_view::npos) return;
  sycl::queue queue;
  auto *found = sycl::malloc_shared<results>(seeds, queue);
  queue.parallel_for(seeds, [=](sycl::id<1> seed) { part(seed[0], *new (found + seed) results); }).wait();
  int wrong = 0;
  for (unsigned seed = 0; seed < seeds; ++seed) {
    results expected;
    part(seed, expected);
    wrong += found[seed].count != expected.count;
    for (int i = 0; i < expected.count; ++i) {
      const double x = expected.values[i], y = found[seed].values[i];
      if (x == y || (x != std::trunc(x) && std::abs(x - y) <= 1e-4 * (1 + std::abs(x)))) continue;
      if (wrong++ < 3) std::printf("result %d for seed %u is %.17g, not %.17g\n", i, seed, y, x);
    }
  }
  std::printf("%s: %s\n", std::string(name).c_str(), wrong == 0 ? "ok" : "wrong");
  failures += wrong;
  sycl::free(found, queue);
}

template <class Engine> void draw(unsigned seed, results &out) {
  Engine engine(seed + 1);
  engine.discard(3);
  out(engine() % 1000003, std::generate_canonical<float, 24>(engine),
      std::uniform_real_distribution(-1.0, 3.0)(engine));
}

void check_random() {
  check("engines", [](unsigned seed, results &out) {
    draw<std::minstd_rand0>(seed, out);
    draw<std::minstd_rand>(seed, out);
    draw<std::mt19937>(seed, out);
    draw<std::mt19937_64>(seed, out);
    draw<std::ranlux24>(seed, out);
    draw<std::ranlux48>(seed, out);
    draw<std::knuth_b>(seed, out);
    draw<std::independent_bits_engine<std::minstd_rand, 2, unsigned>>(seed, out);
    std::seed_seq sequence{seed, 2U, 3U};
    out(std::minstd_rand(sequence)());
  });
  check("real distributions", [](unsigned seed, results &out) {
    std::minstd_rand engine(seed * 7919 + 1);
    out(std::normal_distribution<float>(1, 2)(engine));
    out(std::lognormal_distribution(0.0, 0.5)(engine));
    out(std::exponential_distribution(2.0)(engine));
    out(std::gamma_distribution(0.5, 2.0)(engine));
    out(std::weibull_distribution(2.0, 3.0)(engine));
    out(std::extreme_value_distribution(1.0, 2.0)(engine));
    out(std::chi_squared_distribution(3.0)(engine));
    out(std::cauchy_distribution(0.0, 1.0)(engine));
    out(std::fisher_f_distribution(3.0, 4.0)(engine));
    out(std::student_t_distribution(5.0)(engine));
  });
  check("integer distributions", [](unsigned seed, results &out) {
    std::minstd_rand engine(seed * 7919 + 1);
    std::mt19937_64 wide(seed);
    out(std::uniform_int_distribution(-5, 500)(engine));
    out(std::uniform_int_distribution<long>(0, 1L << 40)(wide));
    out(std::bernoulli_distribution(0.3)(engine));
    out(std::binomial_distribution(static_cast<int>(seed * 4 + 1), 0.4)(engine));
    out(std::negative_binomial_distribution(3, 0.4)(engine));
    out(std::geometric_distribution(0.1)(engine));
    out(std::poisson_distribution(seed + 0.5)(engine));
  });
  check("sampling distributions", [](unsigned seed, results &out) {
    std::minstd_rand engine(seed * 7919 + 1);
    const double bounds[] = {0, 1, 4, 9}, weights[] = {1, 5, 2, 3};
    out(std::discrete_distribution({1.0, 5.0, 2.0})(engine));
    out(std::piecewise_constant_distribution<>(bounds, bounds + 4, weights)(engine));
    out(std::piecewise_linear_distribution<>(bounds, bounds + 4, weights)(engine));
  });
}

std::array<int, 24> numbers_for(unsigned seed) {
  std::array<int, 24> numbers{};
  std::generate(numbers.begin(), numbers.end(), [&] { return (seed = seed * 1664525 + 1013904223) >> 27; });
  return numbers;
}

void check_algorithms() {
  check("algorithm", [](unsigned seed, results &out) {
    auto all = numbers_for(seed), other = all;
    const auto first = all.begin(), last = all.end();
    const auto is_odd = [](int x) { return x % 2 != 0; };
    out(std::count_if(first, last, is_odd), std::find(first, last, 7) - first,
        *std::minmax_element(first, last).second, std::search(first, last, first + 9, first + 11) - first);
    std::rotate(first, first + seed % 24, last);
    std::next_permutation(first, last);
    std::nth_element(first, first + 9, last);
    out(std::is_permutation(first, last, other.begin()), std::partition(first, last, is_odd) - first);
    std::partial_sort(first, first + 5, last);
    std::shuffle(first, last, std::minstd_rand(seed + 1));
    out.digest(all);
    std::make_heap(first, last);
    std::sort_heap(first, last);
    out(std::lower_bound(first, last, 16) - first, std::unique(first, last) - first);
    out.digest(all);
  });
  check("sorts", [](unsigned seed, results &out) {
    auto plain = numbers_for(seed), stable = plain, by_c = plain;
    std::sort(plain.begin(), plain.end());
    std::stable_sort(stable.begin(), stable.end(), [](int a, int b) { return a / 4 < b / 4; });
    std::stable_partition(stable.begin(), stable.end(), [](int x) { return x % 3 == 0; });
    const auto order = [](const void *a, const void *b) {
      return *static_cast<const int *>(a) - *static_cast<const int *>(b);
    };
    std::qsort(by_c.data(), by_c.size(), sizeof(int), order);
    const int key = 7;
    out(plain == by_c, std::bsearch(&key, by_c.data(), by_c.size(), sizeof(int), order) != nullptr);
    out.digest(plain);
    out.digest(stable);
  });
  check("numeric", [](unsigned seed, results &out) {
    auto all = numbers_for(seed);
    const auto first = all.begin(), last = all.end();
    out(std::accumulate(first, last, 0.5), std::transform_reduce(first, last, first, 0), std::gcd(seed, 36),
        std::lcm(seed, 6), std::midpoint(all[0], all[1]), std::lerp(1.0, 4.0, seed / 7.0),
        std::bit_ceil(seed));
    std::inclusive_scan(first, last, first);
    std::adjacent_difference(first + 3, last, first + 3);
    out.digest(all);
  });
  check("ranges", [](unsigned seed, results &out) {
    namespace views = std::views;
    auto all = numbers_for(seed);
    std::ranges::reverse(all);
    out(std::ranges::max(all), std::ranges::count(std::span(all).subspan(3), 5));
#if defined(_LIBCPP_VERSION) || _GLIBCXX_RELEASE >= 12
    for (const int each : all | views::filter([](int x) { return x % 2 == 0; }) |
                              views::transform([](int x) { return x * x; }) | views::drop(1) | views::take(4))
      out(each);
    out.digest(views::iota(0U, seed) | views::reverse);
    for (const auto word : views::split(std::string_view("a bc def"), ' ')) out(std::ranges::distance(word));
#endif
  });
  check("variant", [](unsigned seed, results &out) {
    std::variant<int, float, std::vector<int>> one, other = 2.5F;
    if (seed % 3 == 1) one = std::vector<int>(seed, 3);
    if (seed % 2 == 1) std::swap(one, other);
    out(one.index(),
        std::visit([](const auto &a, const auto &b) { return sizeof a + 2 * sizeof b; }, one, other));
    if (std::holds_alternative<float>(one)) out(std::get<float>(one));
  });
}

constexpr const char *numerals[] = {"0",
                                    "-0x1fz",
                                    " +077",
                                    "0x",
                                    "12abc",
                                    "",
                                    "-",
                                    "zz",
                                    "9223372036854775807",
                                    "9223372036854775808",
                                    "-9223372036854775808",
                                    "-9223372036854775809",
                                    "18446744073709551615",
                                    "18446744073709551616",
                                    "\t\n-42 ",
                                    "0b101"};
constexpr int bases[] = {0, 16, 10};

void check_text() {
  check("string_view", [](unsigned seed, results &out) {
    const std::string_view text =
        std::string_view("the quick brown fox jumps over the lazy dog, twice").substr(seed);
    out(static_cast<int>(text.find("the")), static_cast<int>(text.rfind('o')), text < "m",
        text.ends_with("ice"), static_cast<int>(text.find_first_not_of("the ")), text.at(1));
    out(static_cast<int>(std::wstring_view(L"wide text").substr(seed % 9).find(L"te")));
  });
  check("charconv", [](unsigned seed, results &out) {
    char text[70];
    const int base = 2 + static_cast<int>(seed % 35);
    const long long value = (20LL - seed) * 123456789012;
    char *end = std::to_chars(text, text + sizeof text, value, base).ptr;
    long long whole = 0;
    short part = 0;
    std::from_chars(text, end, whole, base);
    out(whole, std::from_chars(text, end, part, base).ec, std::to_chars(text, text + 1, seed).ec);
    out.digest(std::string_view(text + 1, end - text - 1));
  });
  check("cstring", [](unsigned seed, results &out) {
    const char *a = numerals[seed % 16], *b = numerals[seed / 3];
    const auto sign = [](int x) { return (x > 0) - (x < 0); };
    char text[64] = {};
    const auto place = [&](const void *found) {
      return found ? static_cast<const char *>(found) - text : -1;
    };
    std::strncat(std::strcat(std::strcpy(text, a), ",,"), b, 5);
    out(sign(std::strcmp(a, b)), sign(std::strncmp(a, b, 2)), sign(strcasecmp(a, "ZZ")), strnlen(a, 4),
        place(std::strchr(text, '2')), place(std::strchr(text, 0)), place(std::strrchr(text, ',')),
        place(std::strstr(text, "22")), place(std::strstr(text, "")), place(std::strpbrk(text, "x7")),
        std::strspn(text, "-0129"), std::strcspn(text, "7,"));
    char *rest = nullptr;
    for (char *word = strtok_r(text, ", ", &rest); word; word = strtok_r(nullptr, ", ", &rest))
      out(place(word));
    std::strncpy(text + 1, b, 6);
    out(place(stpcpy(text + 30, a)),
        place(memccpy(text + 54, "abcdef", 'a' + static_cast<int>(seed % 8), 6)));
    out.digest(text);
    char *copy = strdup(a);
    out(std::strcmp(copy, a));
    std::free(copy);
  });
  check("cctype", [](unsigned seed, results &out) {
    for (int letter = static_cast<int>(seed) - 1; letter < 256; letter += 48)
      out(!std::isalnum(letter), !std::isalpha(letter), !std::isblank(letter), !std::iscntrl(letter),
          !std::isdigit(letter), !std::isgraph(letter), !std::islower(letter), !std::isprint(letter),
          !std::ispunct(letter), !std::isspace(letter), !std::isupper(letter), !std::isxdigit(letter),
          std::tolower(letter), std::toupper(letter));
  });
  check("cstdlib", [](unsigned seed, results &out) {
    const char *text = numerals[seed % 16];
    char *end = nullptr;
    errno = 0;
    const long with_sign = std::strtol(text, &end, bases[seed / 16]);
    out(with_sign >> 32, with_sign & 0xffffffff, end - text, errno == ERANGE);
    errno = 0;
    const unsigned long long without = std::strtoull(text, &end, bases[seed / 16]);
    out(without >> 32, without & 0xffffffff, end - text, errno == ERANGE);
    const int number = static_cast<int>(seed) - 20;
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): it is what is tested
    out(std::atoi(numerals[seed % 8]), std::div(number, 7).rem, std::lldiv(number, -3).quot,
        std::imaxabs(number), ffs(number));
  });
  check("string", [](unsigned seed, results &out) {
    std::string text = "number " + std::string(seed, '#') + numerals[seed % 16];
    text.insert(3, "a long insertion").replace(1, seed % 5, "xy").erase(5, 2);
    text += text.substr(seed % 7, 9);
    out(text.find("ion"), text < "nxz", text.at(4));
    out.digest(text);
#ifdef __GLIBCXX__
    out(std::stoi(std::to_string(seed * 1001) + "x"));
#endif
  });
}

void check_containers() {
  check("vector", [](unsigned seed, results &out) {
    std::vector<std::vector<int>> rows(3);
    for (unsigned i = 0; i < 9 * seed; ++i) rows[i % 3].push_back(static_cast<int>(i));
    rows.insert(rows.begin() + 1, rows.back());
    rows.front().resize(seed, 7);
    for (const std::vector<int> &row : rows) out.digest(row);
    const auto owned = std::make_unique<double[]>(seed + 1);
    out(owned[seed]);
  });
  check("list", [](unsigned seed, results &out) {
    const auto numbers = numbers_for(seed);
    std::list<int> one(numbers.begin(), numbers.begin() + seed % 24), other;
    one.swap(other);
    one.assign(3, 40);
    other.remove_if([](int x) { return x % 5 == 0; });
    one.splice(std::next(one.begin()), other);
    one.reverse();
    out.digest(one);
    out.digest(std::deque<int>(one.rbegin(), one.rend()));
  });
  check("set", [](unsigned seed, results &out) {
    std::set<int> numbers;
    for (unsigned round = 0; round < 30; ++round) {
      for (const int each : numbers_for(seed * 30 + round))
        if (!numbers.insert(each).second) numbers.erase(each);
      out.digest(numbers);
      if (!numbers.empty()) out(*numbers.rbegin());
#ifdef __GLIBCXX__
      // The colours show whether it is balanced as on the host.
      unsigned colours = 0;
      for (auto each = numbers.begin(); each != numbers.end(); ++each)
        colours = colours * 2 + each._M_node->_M_color;
      out(colours);
#endif
    }
    while (!numbers.empty()) numbers.erase(seed % 2 ? numbers.begin() : std::prev(numbers.end()));
    out(numbers.begin() == numbers.end());
  });
  check("unordered_map", [](unsigned seed, results &out) {
    std::unordered_map<int, int> counts;
    for (const int each : numbers_for(seed)) ++counts[each];
    out(counts.size(), counts[7], counts.erase(9), counts.load_factor() <= 1);
#ifdef __GLIBCXX__
    out(std::hash<std::string_view>()(numerals[seed % 16]) % 1000003);
#endif
  });
}

} // namespace

int main(int count, char **arguments) {
  wanted = count > 1 ? arguments[1] : "";
  check_random();
  check_algorithms();
  check_text();
  check_containers();
  return failures != 0;
}
