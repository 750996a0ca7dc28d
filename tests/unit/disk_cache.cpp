// The kernel cache on disk.
#include "runtime/programs/disk_cache.hpp"

#include <gtest/gtest.h>

#include <fstream>

namespace {

namespace fs = std::filesystem;
using falx::runtime::disk_cache;

class cache_folder : public testing::Test {
protected:
  void SetUp() override {
    std::string name = fs::temp_directory_path() / "falx cache-XXXXXX";
    root = mkdtemp(name.data());
  }
  void TearDown() override { fs::remove_all(root); }

  static std::string contents(const disk_cache &cache, const std::string &key) {
    const auto entry = cache.find(key);
    return entry ? entry->binary : "(none)";
  }

  fs::path root;
};

TEST_F(cache_folder, an_entry_is_one_file_that_others_find) {
  const fs::path file = disk_cache(root / "a/b").store("key", "binary");
  EXPECT_EQ(contents(disk_cache(root / "a/b"), "key"), "binary");
  EXPECT_EQ(contents(disk_cache(root / "a/b"), "other"), "(none)");
  EXPECT_EQ(std::distance(fs::directory_iterator(file.parent_path()), {}), 1);
}

TEST_F(cache_folder, damaged_and_misplaced_entries_are_misses) {
  const disk_cache cache(root);
  const fs::path file = cache.store("key", "binary");
  fs::copy(file, root / "other");
  EXPECT_EQ(contents(cache, "other"), "(none)");
  std::fstream(file) << 'B';
  EXPECT_EQ(contents(cache, "key"), "(none)");
  fs::resize_file(file, 3);
  EXPECT_EQ(contents(cache, "key"), "(none)");
  cache.store("key", "again");
  EXPECT_EQ(contents(cache, "key"), "again");
}

TEST_F(cache_folder, a_folder_that_others_can_write_to_is_not_used) {
  disk_cache(root).store("key", "binary");
  fs::permissions(root, fs::perms::others_write, fs::perm_options::add);
  EXPECT_EQ(contents(disk_cache(root), "key"), "(none)");
  EXPECT_TRUE(disk_cache(root).store("key", "binary").empty());
}

} // namespace
