// Handles, and requests from older and newer headers.
#include "api/failures.hpp"

#include <gmock/gmock.h>

namespace {

using namespace falx::api;

TEST(boundary, a_handle_shows_its_object_and_keeps_it_alive) {
  auto object = std::make_shared<int>(4);
  const std::weak_ptr<int> watcher = object;
  const raw_handle held = give(object);
  EXPECT_EQ(held.state, object.get());
  EXPECT_NE(held.owner, nullptr);
  object.reset();
  sycl::detail::falx_retain(held);
  sycl::detail::falx_release(held);
  EXPECT_EQ(watcher.use_count(), 1);
  sycl::detail::falx_release(held);
  EXPECT_TRUE(watcher.expired());
}

struct request {
  size_t size, first, second;
};

request read(std::vector<size_t> words) {
  words[0] = words.size() * sizeof(size_t);
  return read_request(reinterpret_cast<const request *>(words.data()));
}

TEST(boundary, an_older_request_has_zeros_for_what_it_lacks) {
  EXPECT_THAT(read({0, 7}), testing::FieldsAre(testing::_, 7, 0));
}

TEST(boundary, a_newer_request_is_refused_only_if_it_asks_for_more) {
  EXPECT_THAT(read({0, 7, 8, 0}), testing::FieldsAre(testing::_, 7, 8));
  EXPECT_THAT([] { read({0, 7, 8, 1}); },
              testing::ThrowsMessage<falx::error>(testing::HasSubstr("newer Falx")));
}

} // namespace
