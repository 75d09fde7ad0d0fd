#include "protocol/resource_store.hpp"

#include <algorithm>

namespace oriel {
namespace {

/// The bookkeeping counts too, or tiny resources could fill any amount of memory.
std::size_t cost_of(const Resource& resource) { return size_bytes(resource) + 512; }

}  // namespace

Resource ResourceStore::add(const Resource& resource) {
  if (entries_.size() >= sweep_at_) {
    std::erase_if(entries_, [](const auto& entry) {
      return std::visit([](const auto& weak) { return weak.expired(); }, entry.second.resource);
    });
    sweep_at_ = std::max<std::size_t>(64, 2 * entries_.size());
  }

  Resource kept = find(hash_of(resource)).value_or(resource);
  Entry& entry = entries_[hash_of(kept)];
  std::visit([&](const auto& data) { entry.resource = std::weak_ptr(data); }, kept);
  if (entry.cached) {
    cache_.splice(cache_.begin(), cache_, *entry.cached);
  } else if (cost_of(kept) <= cache_limit_) {
    entry.cached = cache_.insert(cache_.begin(), kept);
    cache_bytes_ += cost_of(kept);
  }
  while (cache_bytes_ > cache_limit_) {
    cache_bytes_ -= cost_of(cache_.back());
    entries_.at(hash_of(cache_.back())).cached.reset();
    cache_.pop_back();
  }
  return kept;
}

std::optional<Resource> ResourceStore::find(const Hash& hash) const {
  const auto found = entries_.find(hash);
  if (found == entries_.end()) return std::nullopt;
  return std::visit(
      [](const auto& weak) -> std::optional<Resource> {
        if (auto data = weak.lock()) return data;
        return std::nullopt;
      },
      found->second.resource);
}

std::size_t ResourceStore::size_bytes() const {
  std::size_t total = 0;
  for (const auto& entry : entries_) {
    if (const auto resource = find(entry.first)) total += oriel::size_bytes(*resource);
  }
  return total;
}

}  // namespace oriel
