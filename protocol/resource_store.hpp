#pragma once

#include <cstddef>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <variant>

#include "protocol/resources.hpp"

namespace oriel {

/// One scene's meshes and textures by hash. A resource is found for as long as anyone holds it,
/// and after that while it is in a bounded cache. So a connection holds what `add` and `find` gave
/// it until its next step has been applied.
class ResourceStore {
 public:
  explicit ResourceStore(std::size_t cache_bytes) : cache_limit_(cache_bytes) {}

  /// Takes a whole resource, and gives the store's one copy of it. It becomes the cache's newest.
  Resource add(const Resource& resource);
  std::optional<Resource> find(const Hash& hash) const;

  /// Over all resources that can be found. It visits each.
  std::size_t size_bytes() const;

 private:
  struct Entry {
    std::variant<std::weak_ptr<const MeshData>, std::weak_ptr<const TextureData>> resource;
    std::optional<std::list<Resource>::iterator> cached;
  };

  std::map<Hash, Entry> entries_;
  std::list<Resource> cache_;  ///< newest first
  std::size_t cache_bytes_ = 0;
  std::size_t cache_limit_;
  std::size_t sweep_at_ = 64;
};

}  // namespace oriel
