#pragma once

#include <cstdint>
#include <map>
#include <utility>

namespace oriel {

/// Hands out runs of consecutive indices, the lowest that fits first. It outlives its leases.
class RangeAllocator {
 public:
  /// Gives its run back when destroyed.
  class Lease {
   public:
    Lease(RangeAllocator& owner, std::uint64_t count)
        : owner_(owner), first_(owner.take(count)), count_(count) {}
    ~Lease() { owner_.give_back(first_, count_); }
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;

    /// Valid once storage up to `end()` has been reserved, which limits it.
    std::uint32_t first() const { return static_cast<std::uint32_t>(first_); }
    std::uint64_t end() const { return first_ + count_; }

   private:
    RangeAllocator& owner_;
    std::uint64_t first_;
    std::uint64_t count_;
  };

 private:
  std::uint64_t take(std::uint64_t count) {
    auto run = free_.begin();
    while (run->second < count) ++run;
    const auto [first, length] = *run;
    free_.erase(run);
    if (length > count) free_.emplace(first + count, length - count);
    return first;
  }

  void give_back(std::uint64_t first, std::uint64_t count) {
    if (count == 0) return;
    if (auto after = free_.extract(first + count)) count += after.mapped();
    auto run = free_.emplace(first, count).first;
    if (run == free_.begin()) return;
    if (auto before = std::prev(run); before->first + before->second == first) {
      before->second += count;
      free_.erase(run);
    }
  }

  /// The length of each free run, by its first index.
  std::map<std::uint64_t, std::uint64_t> free_{{0, std::uint64_t{1} << 62}};
};

}  // namespace oriel
